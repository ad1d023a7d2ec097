import type { DeliveryQueue, DeliveryScope, PendingDelivery } from '../../../core/store/deliveries.js';
import type { Logger, Notifier } from '../../contracts/index.js';
import { causeOf, withinTime } from '../../runtime/failure.js';

const RETRY_DELAYS_MS = [1000, 2000, 4000];
const ATTEMPT_SECONDS = 10;
/** An attempt, and time to record its outcome. */
const LEASE_MS = (ATTEMPT_SECONDS + 5) * 1000;
const AT_ONCE = 16;
/** How soon a delivery that another process left is noticed. */
const POLL_MS = 1000;
/** How long a stop waits for an answer. A post that is cut off is sent again, perhaps to a receiver that had it. */
const GRACE_MS = 2000;

/** Sends to one destination, so that a slow receiver holds up no other. */
export class Lane {
  /** When an attempt last succeeded. */
  deliveredAt = 0;
  readonly #underWay = new Map<Promise<void>, AbortController>();
  #stopped = false;
  #wake = () => {};

  constructor(
    readonly scope: DeliveryScope,
    private readonly notifier: Notifier,
    private readonly queue: DeliveryQueue,
    private readonly logger: Logger,
  ) {}

  /** Ends after `stop`, or once `enough` says so, which is told whether anything is still pending. */
  async run(enough: (pending: boolean) => boolean = () => false): Promise<void> {
    while (!this.#stopped) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      const busy = this.#underWay.size > 0;
      const wait = await this.startDue().catch((error: unknown) => {
        this.logger.error('Pending deliveries cannot be read', { cause: causeOf(error) });
        return POLL_MS;
      });
      if (enough(busy || wait !== undefined)) break;
      const timer = setTimeout(this.#wake, Math.min(wait ?? POLL_MS, POLL_MS));
      await woken;
      clearTimeout(timer);
    }
    const grace = setTimeout(() => {
      for (const attempt of this.#underWay.values()) attempt.abort();
    }, GRACE_MS);
    await Promise.all(this.#underWay.keys());
    clearTimeout(grace);
  }

  wake(): void {
    this.#wake();
  }

  stop(): void {
    this.#stopped = true;
    this.#wake();
  }

  /** Gives the milliseconds until there may be more to start, or undefined when the queue is empty. */
  private async startDue(): Promise<number | undefined> {
    const room = AT_ONCE - this.#underWay.size;
    if (room === 0) return POLL_MS;
    const due = await this.queue.nextDue(this.scope);
    if (due === undefined) return undefined;
    const wait = due - Date.now();
    if (wait > 0) return wait;
    for (const delivery of await this.queue.claim(this.scope, room, LEASE_MS)) {
      const cutOff = new AbortController();
      const attempt: Promise<void> = this.attempt(delivery, cutOff.signal)
        .catch((error) => this.logger.error("A delivery's outcome cannot be stored", { cause: causeOf(error) }))
        .finally(() => {
          this.#underWay.delete(attempt);
          this.#wake();
        });
      this.#underWay.set(attempt, cutOff);
    }
    return 0;
  }

  private async attempt(delivery: PendingDelivery, cutOff: AbortSignal): Promise<void> {
    const { notifier, destination, scan_id, failures } = delivery;
    const cause = await this.send(delivery, cutOff).then(() => undefined, causeOf);
    const fields = { notifier, destination, scan_id, attempt: failures + 1, cause };
    if (cause === undefined) {
      this.deliveredAt = Date.now();
      this.logger.debug('Delivered', fields);
      return this.queue.remove(delivery);
    }
    if (cutOff.aborted) return this.queue.putBack(delivery, { failures, due_at: Date.now() });
    const delay = RETRY_DELAYS_MS[failures];
    if (delay === undefined) {
      this.logger.error('A delivery failed for the last time', fields);
      return this.queue.remove(delivery);
    }
    this.logger.warn('A delivery failed and will be retried', fields);
    return this.queue.putBack(delivery, { failures: failures + 1, due_at: Date.now() + delay });
  }

  /** Throws unless it was delivered. A notifier that ignores its signal is not waited for. */
  private async send({ destination, payload }: PendingDelivery, cutOff: AbortSignal): Promise<void> {
    const deliver = (expiry: AbortSignal) =>
      Promise.race([
        this.notifier.deliver({ destination, payload: JSON.parse(payload) }, AbortSignal.any([expiry, cutOff])),
        new Promise<never>((_, reject) => cutOff.addEventListener('abort', reject)),
      ]);
    const outcome = await withinTime(ATTEMPT_SECONDS, deliver, `no answer within ${ATTEMPT_SECONDS} s`);
    if (outcome?.delivered !== true) throw new Error(outcome?.reason ?? 'deliver returned no outcome');
  }
}
