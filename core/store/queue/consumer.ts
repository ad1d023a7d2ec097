import { setTimeout as sleep } from 'node:timers/promises';
import type { Task, WorkerPool } from 'graphile-worker';
import type pg from 'pg';
import { graphile, openConnections, type QueueName } from './engine.js';
import { BEAT_MS, Heartbeat } from './heartbeat.js';

export interface Consumption {
  readonly queue: QueueName;
  readonly identifier: string;
  readonly concurrency: number;
  readonly task: Task;
  readonly log: Readonly<Record<'debug' | 'warn', (message: string, fields?: Record<string, unknown>) => void>>;
}

/** A new task is announced at once. This is for those that fall due, or are freed. */
const POLL_MS = 2000;
const RECONNECT_MS = 500;
/** One of them only listens. */
const CONNECTIONS = 3;

/**
 * Keeps a graphile-worker pool running. One that has lost a query may hold tasks that it will never run or never
 * complete, so it finishes what is under way, frees the rest, and a new pool takes its place.
 */
export class Consumer {
  readonly #connections: pg.Pool;
  readonly #heartbeat: Heartbeat;
  readonly #queries = new Set<Promise<unknown>>();
  #pool: WorkerPool | undefined;
  #retire = () => {};

  constructor(
    url: string,
    private readonly consumption: Consumption,
  ) {
    this.#connections = openConnections(url, CONNECTIONS);
    this.#heartbeat = new Heartbeat(this.#connections, consumption.queue);
  }

  /** Ends after `stop`, when the tasks under way have. */
  async run(stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', () => this.#retire());
    try {
      while (!stop.aborted) {
        const id = await this.runPool();
        const failsToRelease = () => this.#heartbeat.release(id).then(() => false, Boolean);
        while ((await failsToRelease()) && !stop.aborted) await sleep(RECONNECT_MS);
        if (!stop.aborted) await sleep(RECONNECT_MS);
      }
    } finally {
      await this.#connections.end();
    }
  }

  /** Looks for a task now, sooner than the next poll would. */
  wake(): void {
    this.#pool?.nudge(1);
  }

  private async runPool(): Promise<string> {
    const { queue, identifier, concurrency, task, log } = this.consumption;
    const { runTaskList, Logger } = graphile();
    const retired = new Promise<void>((resolve) => {
      this.#retire = resolve;
    });
    let faulty = false;
    const onFault = (error: Error) => {
      if (!faulty) log.warn('The queue cannot be reached, and is waited for', { cause: error.message });
      faulty = true;
      this.#retire();
    };
    const beat = (): Promise<void> =>
      this.#heartbeat.beat(pool.id).then((count) => {
        if (count > 0) log.warn('Freed the jobs of processes that fell silent', { queue, count });
      }, onFault);
    const firstBeat = Promise.resolve().then(beat);
    const pool = runTaskList(
      {
        schema: queue,
        concurrency,
        pollInterval: POLL_MS,
        noHandleSignals: true,
        logger: new Logger(() => (_, message) => log.debug(message)),
        // Awaited before each fetch, so that no task is held by a pool that nobody could find dead.
        forbiddenFlags: () => firstBeat.then(() => null),
      },
      { [identifier]: task },
      this.neverRejecting(onFault),
    );
    this.#pool = pool;
    const beating = setInterval(() => this.track(beat()), BEAT_MS);
    try {
      const ended = await Promise.race([retired.then(() => false), pool.then(() => true)]);
      this.#pool = undefined;
      if (ended) throw new Error('The queue has been migrated by a newer release. Upgrade svc');
      await pool.gracefulShutdown();
    } finally {
      clearInterval(beating);
    }
    await Promise.all(this.#queries);
    return pool.id;
  }

  /** graphile-worker does not await the query that completes a task, so a rejection of it would end the process. */
  private neverRejecting(onFault: (error: Error) => void): pg.Pool {
    const nothing = (error: Error) => {
      onFault(error);
      return { rows: [] };
    };
    const client = {
      query: (query: pg.QueryConfig) => this.track(this.#connections.query(query).catch(nothing)),
      release() {},
    };
    // Only its listener asks with a callback, and that one reconnects by itself.
    const connect = (listen?: () => void) => (listen ? this.#connections.connect(listen) : Promise.resolve(client));
    return { connect } as unknown as pg.Pool;
  }

  private track<Value>(query: Promise<Value>): Promise<Value> {
    this.#queries.add(query);
    return query.finally(() => this.#queries.delete(query));
  }
}
