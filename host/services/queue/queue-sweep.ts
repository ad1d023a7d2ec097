import { shortDigest } from '../../../core/digest.js';
import type { Standing } from '../../../core/remote/sweep-log.js';
import type { ScanJob } from '../../../core/store/queue/scan-jobs.js';
import type { Store } from '../../../core/store/store.js';
import { causeOf } from '../../runtime/failure.js';
import { inject, injectable } from '../../runtime/injection.js';
import { STORE } from '../../runtime/tokens.js';
import { SweepRegistry, type SweepRequest } from '../crawl/sweep-registry.js';
import { LOCAL } from '../record-scans.js';
import { queueOf } from './require-queue.js';

export interface QueuedSweep {
  /** How many skills are to be queued. */
  readonly count: number;
  readonly outcomes: AsyncIterable<{ readonly job: ScanJob } | { readonly failure: string }>;
  /** Of the skills that are skipped: the standing verdict, or null while an earlier job has not ended. */
  readonly skipped: readonly (Standing | null)[];
}

/** Downloads a registry's skills and leaves them to the workers. The jobs' records are its memory, on any machine. */
@injectable()
export class QueueSweep {
  constructor(
    @inject(SweepRegistry) private readonly sweeps: SweepRegistry,
    @inject(STORE) private readonly store: Store,
  ) {}

  async plan(request: SweepRequest): Promise<QueuedSweep> {
    const queue = queueOf(this.store);
    await queue.install();
    const { options } = request;
    const revisions = await this.sweeps.revisions(request);
    const rules = await this.sweeps.rules(options);
    const sweep = shortDigest([this.sweeps.registryName(), revisions]);
    const swept = await queue.scanJobs.swept(sweep);
    const { count, sources, skipped, markOf } = await this.sweeps.survey(request, revisions, (reference, stamp) =>
      swept.get(shortDigest([reference, stamp])),
    );
    async function* outcomes() {
      for await (const source of sources) {
        const skill = await source.load().catch(causeOf);
        if (typeof skill === 'string') {
          yield { failure: skill };
          continue;
        }
        const { reference, stamp } = markOf(source.target) ?? {};
        const mark = stamp ? { sweep, stamp: shortDigest([reference, stamp]) } : undefined;
        yield { job: await queue.scanJobs.add({ skill, options, origin: LOCAL, rules }, mark) };
      }
    }
    return { count, outcomes: outcomes(), skipped };
  }
}
