import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from './store-unavailable.js';

/** The larger the crowd, the longer its next group is left to fill. A write that comes alone never waits. */
const gatheringMs = (crowd: number) => Math.min(6 * crowd, 50);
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

  /** `commit` writes all of the items or none. */
  constructor(private readonly commit: (items: readonly Item[]) => Promise<void>) {}

  /** Resolves when the item is on disk. */
  add(item: Item): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  private async drain(): Promise<void> {
    await nextTurn();
    while (this.waiting.length > 0) {
      const group = this.waiting.splice(0, LARGEST_GROUP);
      await this.settle(group);
      if (group.length > 1 && this.waiting.length < LARGEST_GROUP) await sleep(gatheringMs(group.length));
    }
    this.draining = undefined;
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
