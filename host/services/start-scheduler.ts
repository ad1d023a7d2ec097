import type { Logger } from '../contracts/index.js';
import { causeOf } from '../runtime/failure.js';
import { inject, injectable } from '../runtime/injection.js';
import { Providers } from '../runtime/providers.js';
import { LOGGER } from '../runtime/tokens.js';
import { RunJobs } from './run-jobs.js';
import { SCHEDULER_ID } from './schedules.js';

/** A scheduler that is switched off or broken is logged, and the server goes on without it. */
@injectable()
export class StartScheduler {
  constructor(
    @inject(Providers) private readonly providers: Providers,
    @inject(RunJobs) private readonly board: RunJobs,
    @inject(LOGGER) private readonly logger: Logger,
  ) {}

  /** Gives the function that stops it and waits for the runs under way. */
  async run(): Promise<(() => Promise<void>) | undefined> {
    try {
      const scheduler = await this.providers.get('schedulers', SCHEDULER_ID);
      scheduler.start(this.board);
      return async () => {
        try {
          await scheduler.stop();
        } catch (error) {
          this.logger.error(`The scheduler ${SCHEDULER_ID} failed to stop`, { cause: causeOf(error) });
        }
      };
    } catch (error) {
      this.logger.warn(`The scheduler ${SCHEDULER_ID} did not start, so this server runs no jobs`, {
        cause: causeOf(error),
      });
      return undefined;
    }
  }
}
