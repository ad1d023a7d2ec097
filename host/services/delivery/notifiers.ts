import type { PendingDelivery } from '../../../core/store/deliveries.js';
import type { Logger, Notifier, ScanCompleted } from '../../contracts/index.js';
import { causeOf, withinTime } from '../../runtime/failure.js';
import { inject, Lifecycle, scoped } from '../../runtime/injection.js';
import { Providers } from '../../runtime/providers.js';
import { LOGGER } from '../../runtime/tokens.js';

export interface ReadyNotifier {
  readonly id: string;
  readonly notifier: Notifier;
  readonly destinations: readonly string[];
}

type Wanted = Pick<PendingDelivery, 'scan_id' | 'notifier' | 'destination' | 'payload'>;

const BUILD_SECONDS = 10;
const DESTINATION = /^[ -~]{1,300}$/;

/** The notifiers that have somewhere to send. One that misbehaves is logged by name and costs no scan. */
@scoped(Lifecycle.ContainerScoped)
export class Notifiers {
  #ready?: Promise<ReadyNotifier[]>;

  constructor(
    @inject(Providers) private readonly providers: Providers,
    @inject(LOGGER) private readonly logger: Logger,
  ) {}

  ready(): Promise<ReadyNotifier[]> {
    this.#ready ??= Promise.all(this.providers.ids('notifiers').map((id) => this.build(id))).then((all) => all.flat());
    return this.#ready;
  }

  async deliveries(events: readonly ScanCompleted[]): Promise<Wanted[]> {
    return (await this.ready()).flatMap((ready) => events.flatMap((event) => this.wantedBy(ready, event)));
  }

  private async build(id: string): Promise<ReadyNotifier[]> {
    try {
      const building = () => this.providers.get('notifiers', id);
      const notifier = await withinTime(BUILD_SECONDS, building, `took longer than ${BUILD_SECONDS} s`);
      const destinations = notifier.destinations();
      if (!destinations.every((name) => typeof name === 'string' && DESTINATION.test(name))) {
        throw new Error('a destination must be 1 to 300 printable ASCII characters');
      }
      return destinations.length === 0 ? [] : [{ id, notifier, destinations: [...new Set(destinations)] }];
    } catch (error) {
      this.logger.error('A notifier cannot be used', { notifier: id, cause: causeOf(error) });
      return [];
    }
  }

  private wantedBy({ id, notifier, destinations }: ReadyNotifier, event: ScanCompleted): Wanted[] {
    const { scan_id } = event.scan;
    try {
      // A copy, because the scan is yet to be stored and answered with.
      const deliveries = notifier.deliveries(structuredClone(event));
      if (!Array.isArray(deliveries)) {
        Promise.resolve(deliveries).catch(() => {});
        throw new Error('deliveries must return a list');
      }
      return deliveries.map(({ destination, payload }) => {
        if (!destinations.includes(destination)) throw new Error('a delivery must go to one of its destinations');
        const json = JSON.stringify(payload);
        if (!json?.startsWith('{')) throw new Error('a payload must be an object');
        return { scan_id, notifier: id, destination, payload: json };
      });
    } catch (error) {
      this.logger.error('A notifier failed on a scan', { notifier: id, scan_id, cause: causeOf(error) });
      return [];
    }
  }
}
