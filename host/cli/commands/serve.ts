import { Command, Option } from 'clipanion';
import { InputError } from '../../../core/input-error.js';
import { withStore } from '../database.js';
import { EXIT } from '../exit-status.js';
import { SvcCommand } from './svc-command.js';

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

/** Resolves at the first signal. A second one then ends the process at once. */
function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}

export class ServeCommand extends SvcCommand {
  static override paths = [['serve']];
  static override usage = Command.Usage({
    description: 'Run the REST API',
    details:
      'The database is created and seeded if it does not exist. SIGTERM lets the requests and scheduled runs under way finish.',
    examples: [['Serve on loopback, port 8000', '$0 serve']],
  });

  host = Option.String('--host', { description: 'The address to listen on (default 127.0.0.1)' });
  port = Option.String('--port', { description: 'The port to listen on (default 8000; 0 picks a free one)' });
  noScheduler = Option.Boolean('--no-scheduler', false, { description: 'Run no scheduled scans in this process' });

  protected async run(): Promise<number> {
    if (this.port !== undefined && !/^\d+$/.test(this.port))
      throw new InputError('invalid', `--port takes a number; not "${this.port}"`);
    const settings = await this.loadSettings([], {
      api: { host: this.host, port: this.port === undefined ? undefined : Number(this.port) },
    });
    const stopping = stopRequested();
    const { startServer } = await import('../../http/server.js');
    const { StartScheduler } = await import('../../services/start-scheduler.js');
    const { SendDeliveries } = await import('../../services/delivery/send-deliveries.js');
    await withStore(settings, (store) =>
      this.withHost(settings, { store }, (host) =>
        host.resolve(SendDeliveries).during(async () => {
          const server = await startServer(host);
          const stopScheduler = this.noScheduler ? undefined : await host.resolve(StartScheduler).run();
          await stopping;
          await Promise.all([server.close(), stopScheduler?.()]);
        }),
      ),
    );
    return EXIT.passed;
  }
}
