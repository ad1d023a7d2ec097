import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from './store-unavailable.js';

/** How long a write may wait for those that are expected, and how often it looks. */
const GATHERING_MS = 50;
const LOOKS = 10;
/** Bounds how long one transaction keeps the lock and the thread. */
const LARGEST_GROUP = 64;

interface Waiting<Item> {
  readonly item: Item;
  resolve(): void;
  reject(error: unknown): void;
}

/** Writes that arrive together share a transaction, and so its statements and its wait for the disk. */
export class GroupCommit<Item> {
  private readonly waiting: Waiting<Item>[] = [];
  private draining: Promise<void> | undefined;
  private expected = 0;

  /** `commit` writes all of the items or none. */
  constructor(private readonly commit: (items: readonly Item[]) => Promise<void>) {}

  /** Resolves when the item is on disk. */
  add(item: Item): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  /** Says that an item will follow from this work, so that a group may wait for it. */
  async expecting<Value>(work: Promise<Value>): Promise<Value> {
    this.expected++;
    try {
      return await work;
    } finally {
      this.expected--;
    }
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      await this.gather();
      await this.settle(this.waiting.splice(0, LARGEST_GROUP));
    }
    this.draining = undefined;
  }

  /** Until as many wait as are expected: half of the callers then keep the threads busy, and one alone never waits. */
  private async gather(): Promise<void> {
    await nextTurn();
    const deadline = performance.now() + GATHERING_MS;
    while (this.waiting.length < Math.min(this.expected, LARGEST_GROUP) && performance.now() < deadline) {
      await sleep(GATHERING_MS / LOOKS);
    }
  }

  private async settle(group: readonly Waiting<Item>[]): Promise<void> {
    try {
      await this.commit(group.map(({ item }) => item));
      for (const { resolve } of group) resolve();
    } catch (error) {
      if (error instanceof StoreUnavailable || group.length === 1) for (const { reject } of group) reject(error);
      // The fault may be one item's alone.
      else for (const one of group) await this.settle([one]);
    }
  }
}
