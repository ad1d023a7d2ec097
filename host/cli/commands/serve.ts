import { Command, Option } from 'clipanion';
import { LOGGER } from '../../runtime/tokens.js';
import { withStore } from '../database.js';
import { EXIT } from '../exit-status.js';
import { rulesFlag } from '../flags.js';
import { wholeNumber } from '../whole-number.js';
import { SvcCommand } from './svc-command.js';

export class ServeCommand extends SvcCommand {
  static override paths = [['serve']];
  static override usage = Command.Usage({
    description: 'Run the REST API and the dashboard',
    details:
      'The database is created and seeded if it does not exist. SIGTERM lets the requests and scheduled runs under way finish.',
    examples: [['Serve on loopback, port 8000', '$0 serve']],
  });

  host = Option.String('--host', { description: 'The address to listen on (default 127.0.0.1)' });
  port = Option.String('--port', { description: 'The port to listen on (default 8000; 0 picks a free one)' });
  workers = Option.String('--workers', { description: 'Server processes on the one port (default 1)' });
  ruleFiles = rulesFlag();
  noScheduler = Option.Boolean('--no-scheduler', false, {
    description: 'Run no scheduled scans or updates of feeds in this process',
  });

  protected async run(): Promise<number> {
    const settings = await this.loadSettings([], {
      rules: { files: this.ruleFiles },
      api: { host: this.host, port: wholeNumber('--port', this.port), workers: wholeNumber('--workers', this.workers) },
    });
    const { stopRequested } = await import('../stop-signal.js');
    const stopping = stopRequested();
    const { default: cluster } = await import('node:cluster');
    if (cluster.isPrimary && settings.api.workers > 1) {
      const { superviseServers } = await import('../../http/cluster.js');
      const { createLogger } = await import('../../runtime/logger.js');
      return (await superviseServers(settings.api.workers, stopping, createLogger(settings.log)))
        ? EXIT.passed
        : EXIT.unusable;
    }
    const { senderNotices } = await import('../../../config/suppressions.js');
    const { startServer } = await import('../../http/server.js');
    const { StartScheduler } = await import('../../services/start-scheduler.js');
    const { KeepFeedsFresh } = await import('../../services/feeds/keep-feeds-fresh.js');
    const { RescanFleet } = await import('../../services/fleet/rescan-fleet.js');
    const { SendDeliveries } = await import('../../services/delivery/send-deliveries.js');
    await withStore(settings, (store) =>
      this.withHost(settings, { store }, (host) =>
        host.resolve(SendDeliveries).during(async () => {
          for (const notice of senderNotices(settings)) host.resolve(LOGGER).warn(notice);
          const server = await startServer(host);
          const stopScheduler = this.noScheduler ? undefined : await host.resolve(StartScheduler).run();
          const stopFeeds = this.noScheduler ? undefined : host.resolve(KeepFeedsFresh).start();
          const stopFleet = host.resolve(RescanFleet).watch();
          await stopping;
          await Promise.all([server.close(), stopScheduler?.(), stopFeeds?.(), stopFleet()]);
        }),
      ),
    );
    return EXIT.passed;
  }
}
