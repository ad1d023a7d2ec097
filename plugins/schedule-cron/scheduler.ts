import { setTimeout as sleep } from 'node:timers/promises';
import { Cron } from 'croner';
import type { DueJob, JobBoard, Logger, Scheduler } from '../../host/contracts/index.js';

/** Bounds memory when many jobs share a minute, and leaves the rest for another server to claim. */
const RUNS_AT_ONCE = 4;
/** croner would also take `@daily`, and reads anything with a colon as a single date. */
const FIVE_FIELDS = /^[^\s:]+(\s+[^\s:]+){4}$/;

export class CronScheduler implements Scheduler {
  readonly #stopping = new AbortController();
  readonly #underWay = new Set<Promise<void>>();
  #polling?: Promise<void>;

  constructor(
    private readonly pollSeconds: number,
    private readonly logger: Logger,
  ) {}

  next(expression: string, after: Date): Date | null {
    const fields = expression.trim();
    if (!FIVE_FIELDS.test(fields)) throw new Error('a cron expression has 5 fields: minute hour day month weekday');
    try {
      return new Cron(fields, { mode: '5-part', utcOffset: 0 }).nextRun(after);
    } catch (cause) {
      throw new Error((cause as Error).message.replace(/^CronPattern: /, ''), { cause });
    }
  }

  start(board: JobBoard): void {
    this.#polling = this.poll(board);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#polling;
    await Promise.all(this.#underWay);
  }

  private async poll(board: JobBoard): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      await this.check(board).catch((error) =>
        this.logger.error('Due jobs could not be read', { cause: String(error) }),
      );
      await sleep(this.pollSeconds * 1000, undefined, { signal }).catch(() => {});
    }
  }

  private async check(board: JobBoard): Promise<void> {
    for (const job of await board.due(new Date())) {
      if (this.#underWay.size >= RUNS_AT_ONCE) await Promise.race(this.#underWay);
      if (this.#stopping.signal.aborted) return;
      const run: Promise<void> = this.run(board, job).finally(() => this.#underWay.delete(run));
      this.#underWay.add(run);
    }
  }

  private async run(board: JobBoard, job: DueJob): Promise<void> {
    try {
      // Counted from now, not from when it fell due, so the runs that were missed collapse into this one.
      await board.run(job, this.next(job.schedule, new Date()));
    } catch (error) {
      this.logger.error('A due job could not be run', { job_id: job.id, cause: String(error) });
    }
  }
}
