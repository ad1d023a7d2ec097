import type { DeliveryQueue, DeliveryScope } from '../../../core/store/deliveries.js';
import type { Logger, Notifier } from '../../contracts/index.js';
import { causeOf } from '../../runtime/failure.js';
import { AT_ONCE, ATTEMPT_SECONDS, attempt, GRACE_MS } from './attempt.js';

/** An attempt, and time to record its outcome. */
const LEASE_MS = (ATTEMPT_SECONDS + 5) * 1000;
/** How soon a delivery that another process left is noticed. */
const POLL_MS = 1000;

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
      for (const cutOff of this.#underWay.values()) cutOff.abort();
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
    const sender = { notifier: this.notifier, outcomes: this.queue, logger: this.logger };
    for (const delivery of await this.queue.claim(this.scope, room, LEASE_MS)) {
      const cutOff = new AbortController();
      const sending: Promise<void> = attempt(delivery, sender, cutOff.signal)
        .then((delivered) => {
          if (delivered) this.deliveredAt = Date.now();
        })
        .catch((error) => this.logger.error("A delivery's outcome cannot be stored", { cause: causeOf(error) }))
        .finally(() => {
          this.#underWay.delete(sending);
          this.#wake();
        });
      this.#underWay.set(sending, cutOff);
    }
    return 0;
  }
}
