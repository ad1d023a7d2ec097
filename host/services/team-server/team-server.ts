import { suppressionsOf } from '../../../config/suppressions.js';
import { accept } from '../../../core/findings/accept.js';
import type { Scan } from '../../../core/findings/scan.js';
import { onlyUnread } from '../../../core/findings/suppressions.js';
import { ServerError } from '../../../core/remote/server-error.js';
import type { Basis, ServerUse } from '../../../core/reports/text/coverage.js';
import { hashAsReceived } from '../../../core/skill/sent-skill.js';
import type { Skill } from '../../../core/skill/skill.js';
import { unruled } from '../../../core/team/standing.js';
import { addsPlugins } from '../../runtime/loader.js';
import type { ScanOptions } from '../scan-skill.js';
import type { Outcome, Quote, Sources } from '../scan-sources.js';
import type { Scanner } from '../scanner.js';
import type { SkillsAnswer } from './answers.validator.js';
import { connect, explained, isOutage } from './connect.js';
import type { ServerConnection } from './connection.js';
import { CopyKeeper } from './copy-keeper.js';
import { Decider, type DecidingSide } from './decider.js';
import { Fallback } from './fallback.js';
import { LocalCopy } from './local-copy.js';
import { inBatches, postSkills, scanOnServer } from './send-skills.js';

export interface TeamServerOptions extends DecidingSide {
  /** Somebody waits for each scan, so a large copy is fetched over several runs. */
  readonly hurried?: boolean;
}

interface Answered extends Pick<SkillsAnswer, 'standing'> {
  readonly scan: Scan;
}

/** Scans on the team's server for as long as it can be reached, and from then on here, under a copy of its rules. */
export class TeamServer implements Scanner {
  revision: string | undefined;
  reachable = true;
  readonly #use: ServerUse;
  /** The ids of the scans that the server made, and so has stored and announced. */
  readonly #made = new Set<string>();
  readonly #connection: ServerConnection;
  readonly #copy: LocalCopy;
  readonly #keeper: CopyKeeper;
  readonly #decider: Decider;
  #fallback: Promise<Fallback> | undefined;

  constructor(private readonly local: TeamServerOptions) {
    const { settings, hurried, notify } = local;
    this.#connection = connect(settings, notify);
    this.#use = { address: this.#connection.address, remote: 0, local: 0 };
    this.#copy = new LocalCopy(this.#use.address);
    const patience = hurried ? settings.server.timeout : settings.server.scan_timeout;
    this.#keeper = new CopyKeeper(this.#copy, this.#connection, patience, notify);
    this.#decider = new Decider(local, this.#copy, this.#use);
  }

  /** Throws when the server refuses the key. */
  async open(): Promise<void> {
    const { settings, notify } = this.local;
    const answer = await this.#greet();
    const copied = answer ? undefined : (await this.#openFallback()).copy;
    const intelligence = answer?.intelligence ?? copied?.intelligence;
    const position = this.#keeper.position();
    const rules = answer?.copy?.rules?.revision ?? position?.rules;
    // Rulings expire by the day.
    const today = new Date().toISOString().slice(0, 10);
    const ruled = [position?.terms, position?.ruled_until && [position.ruled_until, today]];
    this.revision = JSON.stringify([this.#use.address, this.reachable, rules, intelligence?.id, ruled]);
    if (intelligence && (settings.rules.files.length > 0 || addsPlugins(settings.plugins))) {
      notify(`${this.#use.address} has its own rules and plugins, so those configured here do not run`);
    }
  }

  async scan(skill: Skill, options: ScanOptions): Promise<Scan> {
    const [scan] = await this.#scan([skill], options);
    return scan as Scan;
  }

  async *scanAll(sources: Sources, options: ScanOptions, quote?: Quote): AsyncGenerator<Outcome[]> {
    for await (const batch of inBatches(sources)) {
      const skills = batch.filter((loaded) => 'files' in loaded);
      const scans = await this.#scan(skills, options);
      yield batch.map((loaded): Outcome => {
        if (!('files' in loaded)) return loaded;
        const scan = scans.shift() as Scan;
        return { scan, excerpts: quote?.(loaded, scan) };
      });
    }
  }

  async record(scans: readonly Scan[]): Promise<void> {
    const own = scans.filter(({ scan_id }) => !this.#made.has(scan_id));
    if (own.length > 0) await this.local.scanner.record(own);
  }

  async basis(): Promise<Basis> {
    return { ...(await this.local.scanner.basis()), server: this.#use };
  }

  async close(): Promise<void> {
    await (await this.#fallback)?.close();
    this.#copy.close();
  }

  /** Undefined when the server does not answer within the short timeout. */
  async #greet(): Promise<SkillsAnswer | undefined> {
    try {
      const patience = { timeout: this.local.settings.server.timeout, waitFor: [429] };
      const answer = await postSkills(this.#connection, [], { copy: this.#keeper.position() }, patience);
      this.#use.intelligence = answer.intelligence;
      await this.#keeper.take(answer);
      return answer;
    } catch (error) {
      if (!isOutage(error)) throw explained(error);
      this.reachable = false;
      this.local.notify(`${error.message}. Scanning ${(await this.#openFallback()).manner}`);
      return undefined;
    }
  }

  async #openFallback(): Promise<Fallback> {
    this.#fallback ??= Fallback.open(this.#copy, this.local);
    const fallback = await this.#fallback;
    this.#use.copy = fallback.copy;
    return fallback;
  }

  /** One scan for each skill, in their order. */
  async #scan(skills: readonly Skill[], asked: ScanOptions): Promise<Scan[]> {
    const options = { ...asked, offline: this.local.settings.scan.offline };
    const answers = this.reachable ? await this.#send(skills, options) : [];
    return Promise.all(
      skills.map(async (skill, index) => {
        const answer = answers[index];
        if (answer && !(answer instanceof ServerError)) return this.#adopt(answer, skill);
        this.#use.local++;
        const fallback = await this.#openFallback();
        const scan = await fallback.scan(skill, options, answer?.message);
        return this.#decider.underCopy(skill, scan, fallback.copy !== undefined);
      }),
    );
  }

  async #send(skills: readonly Skill[], options: ScanOptions): Promise<(Answered | ServerError)[]> {
    const patience = { timeout: this.local.settings.server.scan_timeout };
    try {
      return await scanOnServer(skills, async (some) => {
        const copy = this.#keeper.position();
        const answer = await postSkills(this.#connection, some, { ...options, copy }, patience);
        await this.#keeper.take(answer);
        return answer.scans.map((scan) => ({ scan, standing: answer.standing }));
      });
    } catch (error) {
      if (!isOutage(error)) throw explained(error);
      // If it still answers, these skills may be the cause.
      return (await this.#greet()) ? skills.map(() => error) : [];
    }
  }

  /** The server takes no sender's word for the hash of a file that it never saw, but this machine knows its own. */
  async #adopt({ scan: answer, standing }: Answered, skill: Skill): Promise<Scan> {
    this.#use.remote++;
    this.#made.add(answer.scan_id);
    const subject = { contentHashes: [skill.contentHash, hashAsReceived(skill)], location: skill.placement?.location };
    const acceptable = !answer.coverage.complete && this.#keeper.position()?.rules;
    const team = acceptable ? await suppressionsOf(onlyUnread(this.#copy.rules().decisions)) : undefined;
    return this.#decider.answered(skill, accept(unruled(answer), team?.(skill.target, subject)), standing);
  }
}
