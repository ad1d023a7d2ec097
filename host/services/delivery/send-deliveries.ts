import { randomUUID } from 'node:crypto';
import type { DeliveryScope, PendingDelivery } from '../../../core/store/deliveries.js';
import type { Store } from '../../../core/store/store.js';
import type { Logger, ScanCompleted } from '../../contracts/index.js';
import { inject, Lifecycle, scoped } from '../../runtime/injection.js';
import { LOGGER, STORE } from '../../runtime/tokens.js';
import { Lane } from './lane.js';
import { MemoryQueue } from './memory-queue.js';
import { Notifiers } from './notifiers.js';

/** How long a command waits on a destination that takes nothing. All four attempts at one delivery fit in it. */
const PATIENCE_MS = 60_000;
const KEPT_DAYS = 7;

/** Sends what notifiers want sent: all the time in a server, and at the end of a command. */
@scoped(Lifecycle.ContainerScoped)
export class SendDeliveries {
  readonly #process = randomUUID();
  readonly #unstored = new MemoryQueue();
  #serving: readonly Lane[] = [];
  #anyQueued = false;

  constructor(
    @inject(Notifiers) private readonly notifiers: Notifiers,
    @inject(LOGGER) private readonly logger: Logger,
    @inject(STORE, { isOptional: true }) private readonly store?: Store,
  ) {}

  /** `save` puts them in the database, if there is one, together with their scans. */
  async queue(
    events: readonly ScanCompleted[],
    save: (deliveries: readonly PendingDelivery[]) => Promise<void> | undefined,
  ): Promise<void> {
    const fresh = { queued_by: this.#process, failures: 0, due_at: Date.now(), claim: null };
    const deliveries = (await this.notifiers.deliveries(events)).map((one) => ({ ...one, ...fresh, id: randomUUID() }));
    await save(deliveries);
    if (deliveries.length === 0) return;
    if (!this.store) this.#unstored.add(deliveries);
    this.#anyQueued = true;
    // Once the response has gone out.
    for (const lane of this.#serving) setImmediate(() => lane.wake());
  }

  /** Sends every pending delivery, whoever stored it, for as long as `work` takes. */
  async during(work: () => Promise<void>): Promise<void> {
    const expired = await this.store?.deliveries.expire(Date.now() - KEPT_DAYS * 86_400_000);
    if (expired) this.logger.warn(`Dropped deliveries that nothing sent for ${KEPT_DAYS} days`, { count: expired });
    this.#serving = await this.lanes({});
    const running = this.#serving.map((lane) => lane.run());
    try {
      await work();
    } finally {
      for (const lane of this.#serving) lane.stop();
      await Promise.all(running);
    }
  }

  /** Sends what this process queued, retries included. */
  async flush(): Promise<void> {
    if (!this.#anyQueued) return;
    const started = Date.now();
    const enoughOf = (lane: Lane) => (pending: boolean) => {
      if (!pending) return true;
      if (Date.now() - Math.max(started, lane.deliveredAt) < PATIENCE_MS) return false;
      const rest = this.store ? 'is left for a server to send' : 'is dropped';
      this.logger.error(`Nothing was delivered for ${PATIENCE_MS / 1000} s, and the rest ${rest}`, lane.scope);
      return true;
    };
    await Promise.all((await this.lanes({ queued_by: this.#process })).map((lane) => lane.run(enoughOf(lane))));
  }

  private async lanes(whose: Pick<DeliveryScope, 'queued_by'>): Promise<Lane[]> {
    const queue = this.store?.deliveries ?? this.#unstored;
    return (await this.notifiers.ready()).flatMap(({ id, notifier, destinations }) =>
      destinations.map(
        (destination) => new Lane({ notifier: id, destination, ...whose }, notifier, queue, this.logger),
      ),
    );
  }
}
