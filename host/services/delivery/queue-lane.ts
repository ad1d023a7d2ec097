import { setTimeout as sleep } from 'node:timers/promises';
import type { DeliveryScope, PendingDelivery, Retry } from '../../../core/store/deliveries.js';
import type { Consumer } from '../../../core/store/queue/consumer.js';
import type { Queue } from '../../../core/store/queue/queue.js';
import { type DeliveryTicket, deliveryTask } from '../../../core/store/queue/queued-deliveries.js';
import type { Store } from '../../../core/store/store.js';
import type { Logger, Notifier } from '../../contracts/index.js';
import { outlastOutages } from '../queue/outlast-outage.js';
import { AT_ONCE, attempt, GRACE_MS } from './attempt.js';

/** How soon a command notices that its deliveries are gone, whoever sent them. */
const CHECK_MS = 100;
/** So that a retry is due by the database's clock too when it is looked for. */
const MARGIN_MS = 50;

/** Sends to one destination on PostgreSQL, where graphile-worker hands the deliveries out. */
export class QueueLane {
  /** When the deliveries in its scope last became fewer. */
  deliveredAt = 0;
  readonly #consumer: Consumer;
  readonly #stop = new AbortController();
  readonly #underWay = new Set<AbortController>();

  constructor(
    readonly scope: DeliveryScope,
    private readonly notifier: Notifier,
    private readonly store: Pick<Store, 'deliveries'> & { readonly queue: Queue },
    private readonly logger: Logger,
  ) {
    this.#consumer = store.queue.consumer({
      queue: 'svc_delivery_queue',
      identifier: deliveryTask(scope),
      concurrency: AT_ONCE,
      log: logger,
      task: (ticket) => this.send(ticket as DeliveryTicket),
    });
  }

  /** Ends after `stop`, or once `enough` says so, which is told whether anything in its scope is still pending. */
  async run(enough?: (pending: boolean) => boolean): Promise<void> {
    await Promise.all([this.#consumer.run(this.#stop.signal), enough && this.stopWhen(enough)]);
  }

  stop(): void {
    this.#stop.abort();
    setTimeout(() => {
      for (const cutOff of this.#underWay) cutOff.abort();
    }, GRACE_MS).unref();
  }

  private async stopWhen(enough: (pending: boolean) => boolean): Promise<void> {
    let pending = Number.POSITIVE_INFINITY;
    do {
      await sleep(CHECK_MS);
      const left = await this.store.queue.deliveries.count(this.scope).catch(() => pending);
      if (left < pending) this.deliveredAt = Date.now();
      pending = left;
    } while (!enough(pending > 0));
    this.stop();
  }

  /** An outcome is stored however long that takes, or the delivery would be sent again. */
  private async send(ticket: DeliveryTicket): Promise<void> {
    const { notifier, store, logger } = this;
    const patiently = outlastOutages(this.#stop.signal, logger);
    const delivery = await patiently(() => store.queue.deliveries.get(ticket));
    if (!delivery) return;
    const outcomes = {
      remove: (sent: PendingDelivery) => patiently(() => store.deliveries.remove(sent)),
      putBack: async (failed: PendingDelivery, retry: Retry) => {
        await patiently(() => store.queue.deliveries.putBack(failed, retry));
        setTimeout(() => this.#consumer.wake(), Math.max(0, retry.due_at - Date.now()) + MARGIN_MS).unref();
      },
    };
    const cutOff = new AbortController();
    this.#underWay.add(cutOff);
    await attempt(delivery, { notifier, outcomes, logger }, cutOff.signal).finally(() => this.#underWay.delete(cutOff));
  }
}
