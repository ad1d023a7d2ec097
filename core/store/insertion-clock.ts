import type { Knex } from 'knex';
import { TIMES_PER_RECORD } from '../intel/export-source.js';
import { type Database, isPostgres } from './database.js';

/** The key of each lock that `reserve_insertion_times` has left with a transaction that is still open. */
const OLDEST_UNDER_WAY = `
  select min(classid::bigint << 32 | objid::bigint) as time from pg_locks
  where locktype = 'advisory' and objsubid = 1 and mode = 'ShareLock'
    and database = (select oid from pg_database where datname = current_database())`;

/**
 * Reserves `count` consecutive insertion times and gives the first. They count steps of `TIMES_PER_RECORD` microseconds
 * since the epoch, are unique across tables and rise even when the system clock steps back.
 */
export async function reserveInsertionTimes(trx: Knex.Transaction, count: number): Promise<number> {
  const now = (Date.now() * 1000) / TIMES_PER_RECORD;
  if (isPostgres(trx))
    return (await trx.raw('select reserve_insertion_times(?, ?) as time', [now, count])).rows[0].time;
  const reserve = 'update insertion_clock set latest = max(? - 1, latest) + ? returning latest';
  const [{ latest }] = await trx.raw(reserve, [now, count]);
  return latest - count + 1;
}

/**
 * No record will yet appear with an insertion time up to this one, so paging that stops here misses nothing. Ask before
 * reading. SQLite's writers commit in the order of their times; PostgreSQL's do not wait for each other.
 */
export async function settledUntil(database: Database): Promise<number> {
  if (database.engine === 'sqlite') return Number.MAX_SAFE_INTEGER;
  const [latest] = await database.select<{ time: number }>('select last_value as time from insertion_times');
  const [underWay] = await database.select<{ time: number | null }>(OLDEST_UNDER_WAY);
  return Math.min(latest?.time ?? 0, underWay?.time ?? Number.MAX_SAFE_INTEGER);
}
