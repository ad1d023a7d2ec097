import type pg from 'pg';
import type { QueueName } from './engine.js';

export const BEAT_MS = 2000;
const DEAD_AFTER_MS = 10_000;

/** The database's clock, so that the machines' need not agree. */
const NOW = '(extract(epoch from now()) * 1000)::bigint';

/** Left to itself, graphile-worker keeps the tasks of a pool that died locked for four hours. */
export class Heartbeat {
  #steadySince: number | undefined;

  constructor(
    private readonly connections: pg.Pool,
    private readonly queue: QueueName,
  ) {}

  /** Says that this pool lives, frees the tasks of those that have fallen silent, and counts those. */
  async beat(pool: string): Promise<number> {
    try {
      await this.connections.query(
        `insert into queue_heartbeats (pool, queue, seen_at) values ($1, $2, ${NOW})
        on conflict (pool) do update set seen_at = excluded.seen_at`,
        [pool, this.queue],
      );
    } catch (error) {
      this.#steadySince = undefined;
      throw error;
    }
    this.#steadySince ??= performance.now();
    // After an outage every pool looks dead, until it has had its own time to come back.
    if (performance.now() - this.#steadySince < DEAD_AFTER_MS) return 0;
    const { rows } = await this.connections.query(
      `with dead as (delete from queue_heartbeats where queue = $1 and seen_at < ${NOW} - $2 returning pool)
      select count(*), ${this.queue}.force_unlock_workers(array_agg(pool)) from dead having count(*) > 0`,
      [this.queue, DEAD_AFTER_MS],
    );
    return Number(rows[0]?.count ?? 0);
  }

  /** For a pool that has ended: frees whatever it still holds. */
  async release(pool: string): Promise<void> {
    await this.connections.query(
      `with ended as (delete from queue_heartbeats where pool = $1) select ${this.queue}.force_unlock_workers(array[$1])`,
      [pool],
    );
  }
}
