import type { Knex } from 'knex';
import { TIMES_PER_RECORD } from '../intel/export-source.js';

/**
 * Reserves `count` consecutive insertion times and gives the first. They count steps of `TIMES_PER_RECORD` microseconds
 * since the epoch, are unique across tables and rise in the order of commits, even when the system clock steps back,
 * so paging by them misses nothing.
 */
export async function reserveInsertionTimes(trx: Knex.Transaction, count: number): Promise<number> {
  const { latest } = await trx('insertion_clock').first('latest');
  const first = Math.max((Date.now() * 1000) / TIMES_PER_RECORD, Number(latest) + 1);
  await trx('insertion_clock').update({ latest: first + count - 1 });
  return first;
}
