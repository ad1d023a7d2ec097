import { availableParallelism } from 'node:os';
import { Command, Option } from 'clipanion';
import { LOGGER } from '../../runtime/tokens.js';
import { requirePostgres } from '../../services/queue/require-queue.js';
import { withStore } from '../database.js';
import { EXIT } from '../exit-status.js';
import { rulesFlag } from '../flags.js';
import { wholeNumber } from '../whole-number.js';
import { SvcCommand } from './svc-command.js';

export class WorkerCommand extends SvcCommand {
  static override paths = [['worker']];
  static override usage = Command.Usage({
    description: 'Scan queued skills; needs PostgreSQL',
    details: 'Run any number, on any machines that reach the database. SIGTERM lets the jobs under way finish.',
    examples: [['Work on 16 jobs at a time', '$0 worker --concurrency 16']],
  });

  ruleFiles = rulesFlag();
  concurrency = Option.String('--concurrency', { description: 'Jobs at a time (default twice the cores)' });

  protected async run(): Promise<number> {
    const concurrency = wholeNumber('--concurrency', this.concurrency, [1, 999]) ?? 2 * availableParallelism();
    const settings = await this.loadSettings([], { rules: { files: this.ruleFiles } });
    requirePostgres(settings, 'svc worker');
    const stop = new AbortController();
    const { stopRequested } = await import('../stop-signal.js');
    void stopRequested().then(() => stop.abort());
    const { senderNotices } = await import('../../../config/suppressions.js');
    const { RunScanJobs } = await import('../../services/queue/run-scan-jobs.js');
    const { SendDeliveries } = await import('../../services/delivery/send-deliveries.js');
    await withStore(settings, (store) =>
      this.withHost(settings, { store }, (host) => {
        for (const notice of senderNotices(settings)) host.resolve(LOGGER).warn(notice);
        return host.resolve(SendDeliveries).during(() => host.resolve(RunScanJobs).run(concurrency, stop.signal));
      }),
    );
    return EXIT.passed;
  }
}
