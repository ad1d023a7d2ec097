import type { Settings } from '../../../config/schema.js';
import type { Scan } from '../../../core/findings/scan.js';
import { assess } from '../../../core/findings/score.js';
import type { HttpClient } from '../../../core/http-client.js';
import { InputError } from '../../../core/input-error.js';
import { ServerError } from '../../../core/remote/server-error.js';
import type { ServerUse } from '../../../core/reports/text/coverage.js';
import type { Skill } from '../../../core/skill/skill.js';
import type { ScanOptions } from '../scan-skill.js';
import type { Outcome, Quote, Sources } from '../scan-sources.js';
import { ServerConnection } from './connection.js';
import { inBatches, postSkills, scanOnServer } from './send-skills.js';

/** What the server's scans lean on in this process. */
export interface LocalSide {
  readonly http: HttpClient;
  scan(skill: Skill, options: ScanOptions): Promise<Scan>;
  /** Applies the caller's own baseline and suppressions to a server's scan. */
  accept(scan: Scan): Scan;
  notify(notice: string): void;
}

/** Anything else is a fault of the key, the address or the request, and a local scan would hide it. */
const isOutage = (error: unknown): error is ServerError =>
  error instanceof ServerError && (error.status === null || error.status >= 500);

function explained(error: unknown): unknown {
  if (!(error instanceof ServerError)) return error;
  if (error.status === 401 || error.status === 403) {
    return new InputError('invalid', `The server refused the key (SVC_SERVER_KEY). ${error.message}`);
  }
  return new InputError('invalid', `The server (SVC_SERVER_URL) did not scan. ${error.message}`);
}

/** Otherwise padding a skill until the server turns it down would get it past the team's rules. */
function withoutServer(scan: Scan, { message: reason }: ServerError): Scan {
  const layers = [...scan.coverage.layers, { id: 'team_server', status: 'failed', reason } as const];
  return { ...scan, ...assess(scan.findings, false), coverage: { ...scan.coverage, complete: false, layers } };
}

/** Scans on the team's server for as long as it can be reached, and from then on in this process. */
export class TeamServer {
  readonly use: ServerUse;
  /** The ids of the scans that the server made, and so has stored. */
  readonly made = new Set<string>();
  readonly #connection: ServerConnection;
  #reachable = true;

  constructor(
    private readonly settings: Settings,
    private readonly local: LocalSide,
  ) {
    const { url, key, max_wait: maxWait } = settings.server;
    const onWait = (seconds: number) =>
      local.notify(`${this.use.address} is busy, and asks to wait ${Math.ceil(seconds)} s`);
    this.#connection = new ServerConnection(local.http, { url, key, maxWait, onWait });
    this.use = { address: this.#connection.address, remote: 0, local: 0 };
  }

  /** Whether the server answers within the short timeout. Throws when it refuses the key. */
  async greet(): Promise<boolean> {
    try {
      const patience = { timeout: this.settings.server.timeout, waitFor: [429] };
      this.use.intelligence = (await postSkills(this.#connection, [], {}, patience)).intelligence;
    } catch (error) {
      if (!isOutage(error)) throw explained(error);
      if (this.#reachable) this.local.notify(`${error.message}. Scanning locally, without its rules and intelligence`);
      this.#reachable = false;
    }
    return this.#reachable;
  }

  async scanSkill(skill: Skill, options: ScanOptions): Promise<Scan> {
    const [scan] = await this.#scan([skill], options);
    return scan as Scan;
  }

  /** One outcome for each source, in their order, as many at a time as one request carries. */
  async *scanSources(sources: Sources, options: ScanOptions, quote?: Quote): AsyncGenerator<Outcome[]> {
    for await (const batch of inBatches(sources)) {
      const skills = batch.filter((loaded) => 'files' in loaded);
      const scans = await this.#scan(skills, options);
      yield batch.map((loaded): Outcome => {
        if (!('files' in loaded)) return loaded;
        const scan = scans.shift() as Scan;
        return { scan, kind: loaded.kind, excerpts: quote?.(loaded, scan) };
      });
    }
  }

  /** One scan for each skill, in their order. */
  async #scan(skills: readonly Skill[], options: ScanOptions): Promise<Scan[]> {
    const answers = this.#reachable ? await this.#send(skills, options) : [];
    return Promise.all(
      skills.map(async (skill, index) => {
        const answer = answers[index];
        if (answer && !(answer instanceof ServerError)) {
          this.use.remote++;
          this.made.add(answer.scan_id);
          return this.local.accept(answer);
        }
        this.use.local++;
        const scan = await this.local.scan(skill, options);
        return answer ? withoutServer(scan, answer) : scan;
      }),
    );
  }

  async #send(skills: readonly Skill[], options: ScanOptions): Promise<(Scan | ServerError)[]> {
    const { scan, server } = this.settings;
    try {
      return await scanOnServer(this.#connection, skills, { ...options, offline: scan.offline }, server.scan_timeout);
    } catch (error) {
      if (!isOutage(error)) throw explained(error);
      // If it still answers, these skills may be the cause.
      return (await this.greet()) ? skills.map(() => error) : [];
    }
  }
}
