import { setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from '../../../core/store/store-unavailable.js';

const PAUSE_MS = 500;

/** Repeats `work` for as long as the database is unavailable, unless the process is to stop. */
export async function outlastOutage<Value>(stop: AbortSignal, work: () => Promise<Value>): Promise<Value> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof StoreUnavailable) || stop.aborted) throw error;
    }
    await sleep(PAUSE_MS);
  }
}
