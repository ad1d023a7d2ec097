import { Option } from 'clipanion';
import { jsonText } from '../../../core/reports/json-text.js';
import type { Store } from '../../../core/store/store.js';
import type { Host } from '../../runtime/host.js';
import { withStore } from '../database.js';
import { thenDeliver } from '../deliveries.js';
import { EXIT } from '../exit-status.js';
import { Output } from '../output.js';
import { choice, SvcCommand } from './svc-command.js';

export interface Services {
  readonly store: Store;
  readonly resolve: Host['resolve'];
  /** Records a change under the name that the API gives it. */
  audit(action: string, resource: string): Promise<void>;
}

export interface Reply {
  readonly json: unknown;
  readonly text: string;
  /** The exit status, when it is not 0. */
  readonly status?: number;
}

/** A command that does one thing to the database, as a route of the API would, and says what came of it. */
export abstract class ServiceCommand extends SvcCommand {
  format = Option.String('--format', 'text', { description: 'text (default) or json' });

  protected abstract ask(services: Services): Promise<Reply>;

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json']);
    const settings = await this.loadSettings([]);
    return withStore(settings, (store) => {
      const audit = (action: string, resource: string) =>
        store.audit.append({ actor: 'cli', action, resource, outcome: 'success', ip: null, request_id: null });
      return this.withHost(settings, { store, inProcess: true }, (host) =>
        thenDeliver(host, async () => {
          const reply = await this.ask({ store, resolve: host.resolve, audit });
          await new Output().write(format === 'json' ? `${jsonText(reply.json, 2)}\n` : reply.text);
          return reply.status ?? EXIT.passed;
        }),
      );
    });
  }
}
