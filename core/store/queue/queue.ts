import type { Database } from '../database.js';
import { StoreUnavailable } from '../store-unavailable.js';
import { Consumer, type Consumption } from './consumer.js';
import { graphile, openConnections, QUEUES } from './engine.js';
import { QueuedDeliveries } from './queued-deliveries.js';
import { ScanJobRepository } from './scan-jobs.js';

/** The work that graphile-worker carries. Only PostgreSQL has it. */
export class Queue {
  readonly scanJobs: ScanJobRepository;
  readonly deliveries: QueuedDeliveries;
  #installed: Promise<void> | undefined;

  constructor(
    database: Database,
    private readonly url: string,
  ) {
    this.scanJobs = new ScanJobRepository(database);
    this.deliveries = new QueuedDeliveries(database);
  }

  /** Comes before anything is queued or consumed. A command that does neither never loads the engine. */
  install(): Promise<void> {
    this.#installed ??= this.migrate().catch((error: unknown) => {
      this.#installed = undefined;
      throw error;
    });
    return this.#installed;
  }

  consumer(consumption: Consumption): Consumer {
    return new Consumer(this.url, consumption);
  }

  private async migrate(): Promise<void> {
    const { runMigrations, Logger } = graphile();
    const pgPool = openConnections(this.url, 1);
    try {
      // Held by the one connection until it ends, so that processes which start together take turns.
      await pgPool.query("select pg_advisory_lock(hashtext('svc queue'))");
      for (const schema of QUEUES) await runMigrations({ pgPool, schema, logger: new Logger(() => () => {}) });
    } catch (cause) {
      throw new StoreUnavailable(`The database cannot set the queue up: ${(cause as Error).message}`, { cause });
    } finally {
      await pgPool.end();
    }
  }
}
