import type { DeliveryQueue, DeliveryScope, PendingDelivery, Retry } from '../../../core/store/deliveries.js';

/** For a scan with no database. Nobody else can see it, so a claim simply takes a delivery out. */
export class MemoryQueue implements DeliveryQueue {
  readonly #waiting = new Set<PendingDelivery>();

  add(deliveries: readonly PendingDelivery[]): void {
    for (const delivery of deliveries) this.#waiting.add(delivery);
  }

  async nextDue(scope: DeliveryScope): Promise<number | undefined> {
    return this.byDueTime(scope)[0]?.due_at;
  }

  async claim(scope: DeliveryScope, limit: number): Promise<PendingDelivery[]> {
    const due = this.byDueTime(scope).filter(({ due_at }, index) => index < limit && due_at <= Date.now());
    for (const delivery of due) this.#waiting.delete(delivery);
    return due;
  }

  async putBack(claimed: PendingDelivery, retry: Retry): Promise<void> {
    this.#waiting.add({ ...claimed, ...retry });
  }

  async remove(): Promise<void> {}

  private byDueTime({ notifier, destination }: DeliveryScope): PendingDelivery[] {
    return [...this.#waiting]
      .filter((delivery) => delivery.notifier === notifier && delivery.destination === destination)
      .sort((a, b) => a.due_at - b.due_at);
  }
}
