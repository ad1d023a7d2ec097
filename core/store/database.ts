import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import knex, { type Knex } from 'knex';
import { StoreUnavailable } from './store-unavailable.js';

/** "svc1", in the header field that SQLite keeps for saying whose a file is. */
export const APPLICATION_ID = 0x73766331;

const LOCK_WAIT_MS = 10_000;
const LONGEST_PAUSE_MS = 50;

const CAUSES: Readonly<Record<string, string>> = {
  BUSY: 'is locked by another process',
  FULL: 'cannot grow: the disk is full',
  READONLY: 'is read-only',
  CORRUPT: 'is damaged',
  NOTADB: 'is damaged, or is not a database',
  CANTOPEN: 'cannot be opened: check its path and permissions',
  IOERR: 'cannot be read or written: the disk is full or failing',
};

/** SQLite's primary result code, such as `BUSY` for `SQLITE_BUSY_RECOVERY`. */
const resultCode = (error: unknown) => /^SQLITE_([A-Z]+)/.exec(String((error as { code?: unknown })?.code))?.[1] ?? '';

function configure(connection: Sqlite.Database, done: (error?: unknown) => void): void {
  try {
    // SQLite's own wait for a lock would stop the event loop.
    connection.pragma('busy_timeout = 0');
    connection.pragma('synchronous = FULL');
    done();
  } catch (error) {
    connection.close();
    done(error);
  }
}

/** The one connection. Work may be run again while a lock is waited for, so it has no effect outside the database. */
export class Database {
  private readonly db: Knex;

  constructor(
    path: string,
    private readonly lockWaitMs = LOCK_WAIT_MS,
  ) {
    this.db = knex({
      client: 'better-sqlite3',
      connection: { filename: path },
      useNullAsDefault: true,
      compileSqlOnError: false,
      pool: { min: 1, max: 1, afterCreate: configure },
      // knex would print to stdout the faults that it also throws.
      log: { warn() {}, error() {} },
    });
  }

  /** Every query of `work` sees the same moment. */
  read<T>(work: (db: Knex) => Promise<T>): Promise<T> {
    return this.patiently(() => this.transaction(work));
  }

  /** All or nothing, and on disk when it resolves. */
  write<T>(work: (trx: Knex.Transaction) => Promise<T>): Promise<T> {
    return this.patiently(() =>
      this.transaction(async (trx) => {
        // A write that needs no table takes the lock. One that came after a read could find its snapshot stale.
        await trx.raw(`PRAGMA application_id = ${APPLICATION_ID}`);
        return work(trx);
      }),
    );
  }

  /** Lets readers and the writer work side by side. It changes the file, which must be known to be ours. */
  async useWriteAheadLog(): Promise<void> {
    await this.patiently(() => this.db.raw('PRAGMA journal_mode = WAL'));
  }

  /** A consistent copy, whatever others write meanwhile. `file` must be empty or missing. */
  async copyTo(file: string): Promise<void> {
    await this.patiently(() => this.db.raw('VACUUM INTO ?', [file]));
  }

  close(): Promise<void> {
    return this.db.destroy();
  }

  private async transaction<T>(work: (trx: Knex.Transaction) => Promise<T>): Promise<T> {
    // On a full disk SQLite rolls back by itself, and knex then reports only that its own rollback failed.
    let first: unknown;
    try {
      return await this.db.transaction((trx) =>
        work(trx).catch((error: unknown) => {
          first = error;
          throw error;
        }),
      );
    } catch (error) {
      throw first ?? error;
    }
  }

  private async patiently<T>(attempt: () => Promise<T>): Promise<T> {
    const deadline = performance.now() + this.lockWaitMs;
    for (let pause = 2; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      try {
        return await attempt();
      } catch (error) {
        const code = resultCode(error);
        if (code !== 'BUSY' || performance.now() >= deadline) {
          throw code in CAUSES ? new StoreUnavailable(`The database ${CAUSES[code]}`, { cause: error }) : error;
        }
      }
      // Uneven, so that processes which wait together do not keep colliding.
      await sleep(pause * (0.5 + Math.random()));
    }
  }
}
