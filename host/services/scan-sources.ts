import { availableParallelism } from 'node:os';
import type { Scan } from '../../core/findings/scan.js';
import { InputError } from '../../core/input-error.js';
import type { SkillSource } from '../../core/skill/discover.js';
import type { Skill } from '../../core/skill/skill.js';
import { inject, injectable } from '../runtime/injection.js';
import { Pipeline } from '../runtime/pipeline.js';
import { type ScanOptions, ScanSkill } from './scan-skill.js';

export interface Scanned {
  readonly scan: Scan;
  readonly kind: Skill['kind'];
}

export type Outcome = Scanned | { readonly failure: string };

/** Enough to keep every thread busy while the next skills are read, and few enough to bound memory. */
const WINDOW = Math.min(2 * availableParallelism(), 16);

/** Scans any number of skills, a few at a time. */
@injectable()
export class ScanSources {
  constructor(
    @inject(ScanSkill) private readonly scanSkill: ScanSkill,
    @inject(Pipeline) private readonly pipeline: Pipeline,
  ) {}

  /** One outcome for each source, in their order. A source that fails does not stop the others. */
  async *run(
    sources: Iterable<SkillSource> | AsyncIterable<SkillSource>,
    options: ScanOptions,
  ): AsyncGenerator<Outcome> {
    // A bad choice of layers is one fault of the run, not one for each skill.
    this.pipeline.plan(options);
    const inFlight: Promise<Outcome>[] = [];
    try {
      for await (const source of sources) {
        inFlight.push(this.scan(source, options));
        if (inFlight.length === WINDOW) yield* inFlight.splice(0, 1);
      }
      yield* inFlight;
    } finally {
      // A caller that stops early closes the host next, which must not cut a scan short.
      await Promise.all(inFlight);
    }
  }

  private async scan(source: SkillSource, options: ScanOptions): Promise<Outcome> {
    try {
      const skill = await source.load();
      return { scan: await this.scanSkill.run(skill, options), kind: skill.kind };
    } catch (error) {
      return { failure: error instanceof InputError ? error.message : `${source.target}: ${String(error)}` };
    }
  }
}
