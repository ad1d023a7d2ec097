import { join } from 'node:path';
import { stateFolder } from '../../../config/environment.js';
import type { Settings } from '../../../config/schema.js';
import { shortDigest } from '../../../core/digest.js';
import type { SuppressionsFor } from '../../../core/findings/suppressions.js';
import { InputError } from '../../../core/input-error.js';
import { hasCause, isBarred } from '../../../core/policy/decision.js';
import { type Standing, SweepLog, type SweepStamp } from '../../../core/remote/sweep-log.js';
import { groupBy } from '../../../core/reports/text/wording.js';
import type { SkillSource } from '../../../core/skill/discovery.js';
import type { Intelligence, Scan, SkillListing } from '../../contracts/index.js';
import { codeRevision } from '../../runtime/code-revision.js';
import { causeOf } from '../../runtime/failure.js';
import { inject, injectable } from '../../runtime/injection.js';
import { Pipeline } from '../../runtime/pipeline.js';
import { PluginRegistry } from '../../runtime/plugin-registry.js';
import { INTELLIGENCE, SETTINGS, SUPPRESSIONS } from '../../runtime/tokens.js';
import type { ScanOptions } from '../scan-skill.js';
import { BrowseRegistry, MAX_LISTINGS } from './browse-registry.js';
import { type Resolved, resolveListed } from './resolve-listed.js';

export interface SweepRequest {
  readonly options: ScanOptions;
  readonly exclude: readonly string[];
  readonly limit?: number;
  /** The revision of the team's server, if that scans. */
  readonly elsewhere?: string;
  /** Skips nothing. */
  readonly force: boolean;
  onPage?(listed: number): void;
}

export interface Sweep {
  /** How many skills are to be scanned. */
  readonly count: number;
  readonly sources: AsyncIterable<SkillSource>;
  /** The standing verdicts of the skills that are skipped. Complete once the sources are. */
  readonly unchanged: readonly Standing[];
  /** Call this when a scan is stored and printed: from then on its skill may be skipped. */
  done(scan: Scan): void;
}

/** The skills that are due, and what is remembered of the others. */
interface Survey<Memory> extends Pick<Sweep, 'count' | 'sources'> {
  /** Complete once the sources are. */
  readonly skipped: readonly Memory[];
  markOf(target: string): SweepStamp | undefined;
}

const FAILURES_BEFORE_DOUBT = 3;

/** Plans the scan of a whole registry, less what an earlier sweep has settled. */
@injectable()
export class SweepRegistry {
  constructor(
    @inject(BrowseRegistry) private readonly registry: BrowseRegistry,
    @inject(Pipeline) private readonly pipeline: Pipeline,
    @inject(PluginRegistry) private readonly plugins: PluginRegistry,
    @inject(INTELLIGENCE) private readonly intelligence: Intelligence,
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(SUPPRESSIONS) private readonly suppressionsFor: SuppressionsFor,
  ) {}

  async plan(request: SweepRequest): Promise<Sweep> {
    const revisions = await this.revisions(request);
    const log = new SweepLog(join(this.settings.registry.state_dir || stateFolder(), `${this.registryName()}.jsonl`));
    const { skipped, markOf, ...due } = await this.survey(request, revisions, (...mark) => log.standingOf(...mark));
    return {
      ...due,
      unchanged: skipped,
      done({ target, verdict, coverage, decision }) {
        const swept = markOf(target);
        const stamp = coverage.complete && !hasCause(decision, 'damaged') ? swept?.stamp : null;
        if (swept) log.add({ ...swept, stamp: stamp ?? null, verdict, ...(isBarred(decision) && { barred: true }) });
      },
    };
  }

  /** A skill is due unless `recall` has something for it. */
  async survey<Memory>(
    request: SweepRequest,
    revisions: string,
    recall: (reference: string, stamp: string | null) => Memory | undefined,
  ): Promise<Survey<Memory>> {
    const stampOf = ({ version, published = null, created = null }: SkillListing) =>
      version === null ? null : shortDigest([version, published, created, revisions]);
    const skipped: Memory[] = [];
    const isDue = (reference: string, listing: SkillListing) => {
      const memory = request.force ? undefined : recall(reference, stampOf(listing));
      if (memory !== undefined) skipped.push(memory);
      return memory === undefined;
    };

    const listings = await this.registry.list(request.limit ?? MAX_LISTINGS, request.onPage);
    // Namesakes cannot be told apart until the registry is asked about them.
    const due = [...groupBy(listings, ({ reference }) => reference)].filter(
      ([reference, namesakes]) => namesakes.length > 1 || isDue(reference, namesakes[0]),
    );
    const underWay = new Map<string, SweepStamp>();
    const { registry } = this;
    const resolved = this.resolveAll(due);
    const sources = async function* (): AsyncGenerator<SkillSource> {
      for await (const { reference, ...found } of resolved) {
        if ('error' in found) yield { target: reference, load: () => Promise.reject(found.error) };
        else if (isDue(reference, found.skill)) {
          const source = registry.source(found.skill, request.exclude);
          underWay.set(source.target, { reference, stamp: stampOf(found.skill) });
          yield source;
        }
      }
    };
    return {
      count: due.reduce((count, [, namesakes]) => count + namesakes.length, 0),
      sources: sources(),
      skipped,
      markOf: (target) => underWay.get(target),
    };
  }

  /** Skills may fail for reasons of their own, so only a registry that no longer lists ends the sweep. */
  private async *resolveAll(due: readonly (readonly [string, readonly SkillListing[]])[]): AsyncGenerator<Resolved> {
    let failures = 0;
    for (const [reference, listings] of due) {
      const resolved = await resolveListed(this.registry, reference, listings);
      yield* resolved;
      failures = resolved.every((found) => 'error' in found) ? failures + 1 : 0;
      if (failures < FAILURES_BEFORE_DOUBT) continue;
      try {
        await this.registry.list(1);
        failures = 0;
      } catch (cause) {
        const error = new InputError('invalid', `the sweep stopped; run it again to resume. ${causeOf(cause)}`);
        yield { reference, error };
        return;
      }
    }
  }

  /** What a scan's two revisions are made of, known before any scan. */
  async revisions({ options, exclude, elsewhere }: SweepRequest): Promise<string> {
    await this.registry.open();
    // This machine still reads the skills, and scans them when the server cannot.
    const here = codeRevision(this.plugins.layers);
    const { readLock } = await import('../../../config/lock/read.js');
    const policies = [
      ...(this.settings.policies?.map(({ policy }) => policy) ?? []),
      ...(this.settings.locks?.map(({ file, copy = file }) => readLock(copy)) ?? []),
    ];
    if (elsewhere)
      return shortDigest([here, elsewhere, options, this.suppressionsFor('-')?.revision, exclude, ...policies]);
    return shortDigest([
      await this.layerRevisions(options),
      (await this.intelligence.revision()).id,
      exclude,
      ...policies,
    ]);
  }

  /** Equal on two machines when they would run the same layers with the same rules. */
  async rules(options: ScanOptions): Promise<string> {
    return shortDigest(await this.layerRevisions(options));
  }

  /** Tells one registry from another, and is fit for a file's name. */
  registryName(): string {
    const { id } = this.settings.registry;
    const options = { ...this.plugins.providerOf('registries', id)?.options, timeout: 0, max_wait: 0, state_dir: '' };
    return `${id}-${shortDigest(options)}`;
  }

  private layerRevisions(options: ScanOptions): Promise<string[]> {
    const specs = this.pipeline.plan(options).flatMap((planned) => ('spec' in planned ? planned.spec : []));
    const suppressions = this.suppressionsFor('-')?.revision;
    return Promise.all([
      codeRevision(specs),
      ...specs.map((spec) => this.plugins.revisionOf(spec)),
      ...(suppressions ? [suppressions] : []),
    ]);
  }
}
