import { InputError } from '../../core/input-error.js';
import type { Job, JobFields, JobRun } from '../../core/schedules/job.js';
import type { Page, Paging } from '../../core/store/rows.js';
import type { Store } from '../../core/store/store.js';
import type { Scheduler } from '../contracts/index.js';
import { causeOf } from '../runtime/failure.js';
import { inject, injectable } from '../runtime/injection.js';
import { Pipeline } from '../runtime/pipeline.js';
import { Providers } from '../runtime/providers.js';
import { STORE } from '../runtime/tokens.js';

export const SCHEDULER_ID = 'cron';

export type ShownJob = Job & { readonly layers: readonly string[] };

function naming<Value>(field: keyof JobFields, check: () => Value): Value {
  try {
    return check();
  } catch (cause) {
    throw new InputError('invalid', `${field}: ${causeOf(cause)}`, { cause });
  }
}

function nextRun(scheduler: Scheduler, expression: string): string {
  return naming('schedule', () => {
    const next = scheduler.next(expression, new Date());
    if (!next) throw new Error(`"${expression}" never comes round`);
    return next.toISOString();
  });
}

/** Checks, stores and shows scheduled jobs. */
@injectable()
export class Schedules {
  constructor(
    @inject(STORE) private readonly store: Store,
    @inject(Providers) private readonly providers: Providers,
    @inject(Pipeline) private readonly pipeline: Pipeline,
  ) {}

  async create(fields: JobFields): Promise<ShownJob> {
    const next = nextRun(await this.providers.get('schedulers', SCHEDULER_ID), fields.schedule);
    this.checkLayers(fields.layers);
    return this.shown(await this.store.jobs.create({ ...fields, next_run: fields.enabled ? next : null }));
  }

  async update(id: string, changes: Partial<JobFields>): Promise<ShownJob | undefined> {
    const scheduler = await this.providers.get('schedulers', SCHEDULER_ID);
    this.checkLayers(changes.layers);
    const updated = await this.store.jobs.update(id, (before) => {
      const job = { ...before, ...changes };
      const replanned = job.schedule !== before.schedule || (job.enabled && !before.enabled);
      const next = replanned ? nextRun(scheduler, job.schedule) : before.next_run;
      return { ...job, next_run: job.enabled ? next : null };
    });
    return updated && this.shown(updated);
  }

  async list(paging: Paging): Promise<Page<ShownJob>> {
    const { total, rows } = await this.store.jobs.list(paging);
    return { total, rows: rows.map((job) => this.shown(job)) };
  }

  async withRuns(id: string): Promise<(ShownJob & { recent_runs: JobRun[] }) | undefined> {
    // A server without a scheduler would otherwise show a crashed run as running for ever.
    await this.store.jobRuns.failAbandoned();
    const job = await this.store.jobs.find({ id });
    return job && { ...this.shown(job), recent_runs: await this.store.jobRuns.recent(id) };
  }

  private checkLayers(layers?: JobFields['layers']): void {
    if (layers) naming('layers', () => this.pipeline.plan({ layers }));
  }

  private shown(job: Job): ShownJob {
    return { ...job, layers: job.layers ?? this.pipeline.plan({}).map(({ id }) => id) };
  }
}
