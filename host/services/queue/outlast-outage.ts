import { setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from '../../../core/store/store-unavailable.js';
import type { Logger } from '../../contracts/index.js';

const PAUSE_MS = 500;

export type Patiently = <Value>(work: () => Promise<Value>) => Promise<Value>;

/** Gives a function that repeats its work for as long as the database is unavailable, unless the process is to stop. */
export function outlastOutages(stop: AbortSignal, logger: Logger): Patiently {
  return async (work) => {
    for (let first = true; ; first = false) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof StoreUnavailable) || stop.aborted) throw error;
        if (first) logger.warn('A job waits for the database', { cause: error.message });
      }
      await sleep(PAUSE_MS);
    }
  };
}
