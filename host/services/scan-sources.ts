import { type Settings, scanJobs } from '../../config/schema.js';
import type { Scan } from '../../core/findings/scan.js';
import { InputError } from '../../core/input-error.js';
import type { Excerpts } from '../../core/reports/excerpts.js';
import type { SkillSource } from '../../core/skill/discover.js';
import type { Skill } from '../../core/skill/skill.js';
import { inject, injectable } from '../runtime/injection.js';
import { Pipeline } from '../runtime/pipeline.js';
import { SETTINGS } from '../runtime/tokens.js';
import { inOrder } from './in-order.js';
import { type ScanOptions, ScanSkill } from './scan-skill.js';

export interface Scanned {
  readonly scan: Scan;
  readonly excerpts?: Excerpts;
}

/** Takes what a report shows of a skill's files, while they are still in memory. */
export type Quote = (skill: Skill, scan: Scan) => Excerpts;

export type Outcome = Scanned | { readonly failure: string };

export type Sources = Iterable<SkillSource> | AsyncIterable<SkillSource>;

/** Skills that are read and wait for a thread. They hold their files, so they are few. */
const MOST_WAITING = 8;
/** How far the other threads may get past a slow skill. A finished scan holds no files. */
const MOST_AHEAD = 1000;

/** Scans any number of skills, a few at a time. */
@injectable()
export class ScanSources {
  constructor(
    @inject(ScanSkill) private readonly scanSkill: ScanSkill,
    @inject(Pipeline) private readonly pipeline: Pipeline,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** One outcome for each source, in their order, as many at a time as are ready. One that fails stops no other. */
  run(sources: Sources, options: ScanOptions, quote?: Quote): AsyncGenerator<Outcome[]> {
    // A bad choice of layers is one fault of the run, not one for each skill.
    this.pipeline.plan(options);
    const jobs = scanJobs(this.settings);
    const pace = { atOnce: jobs + Math.min(jobs, MOST_WAITING), ahead: MOST_AHEAD };
    return inOrder(sources, (source) => this.scan(source, options, quote), pace);
  }

  private async scan(source: SkillSource, options: ScanOptions, quote?: Quote): Promise<Outcome> {
    try {
      const skill = await source.load();
      const scan = await this.scanSkill.run(skill, options);
      return { scan, excerpts: quote?.(skill, scan) };
    } catch (error) {
      return { failure: error instanceof InputError ? error.message : `${source.target}: ${String(error)}` };
    }
  }
}
