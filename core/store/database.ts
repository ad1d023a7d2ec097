import type { Knex } from 'knex';

/** How long a write waits for another one before it gives up. */
export const LOCK_WAIT_MS = 10_000;

/** What a write may need to itself. SQLite has one writer anyway; on PostgreSQL only writes of one subject take turns. */
export const SUBJECTS = ['schema', 'intelligence', 'jobs', 'cache', 'fleet', 'rulings', 'slices'] as const;
export type Subject = (typeof SUBJECTS)[number];

/**
 * What the repositories need of SQLite or PostgreSQL. Work may be run again after a lock or a deadlock, so it has no
 * effect outside the database. A fault of the database itself is thrown as `StoreUnavailable`.
 */
export interface Database {
  readonly engine: 'sqlite' | 'postgres';
  /** Fit to print: it never holds a password. */
  readonly name: string;
  /** Every query of `work` sees the same moment. */
  read<T>(work: (db: Knex) => Promise<T>): Promise<T>;
  /** One statement that is prepared once, for the reads that every request makes. Each `?` takes a value. */
  select<Row>(sql: string, values?: readonly (string | number | null)[]): Promise<Row[]>;
  /** All or nothing, and on disk when it resolves. Work that reads before it writes names its subject. */
  write<T>(work: (trx: Knex.Transaction) => Promise<T>, subject?: Subject): Promise<T>;
  /** Rows that all have the same columns, in a statement that is prepared once: knex would compile every batch. */
  insert(trx: Knex.Transaction, table: string, rows: Iterable<object>, onConflict?: string): Promise<void>;
  /** False for one that holds another program's data. */
  isOurs(db: Knex): Promise<boolean>;
  /** Readies it for use by several processes. It may change the database, which must be known to be ours. */
  adopt(): Promise<void>;
  /** Leaves no byte of what was deleted or overwritten in a file of svc's. */
  eraseDeleted(): Promise<void>;
  /** A consistent copy, whatever others write meanwhile. `file` must be empty. */
  copyTo(file: string): Promise<void>;
  close(): Promise<void>;
}

export const isPostgres = (db: Knex): boolean => db.client.dialect === 'postgresql';

/** knex would print to stdout the faults that it also throws, and would put the values into their messages. */
export const QUIET = { compileSqlOnError: false, log: { warn() {}, error() {} } };

/** After a full disk or a lost connection, knex reports only that its own rollback failed. This throws the cause. */
export async function inTransaction<T>(
  db: Knex,
  work: (trx: Knex.Transaction) => Promise<T>,
  config?: Knex.TransactionConfig,
): Promise<T> {
  let first: unknown;
  try {
    return await db.transaction(
      (trx) =>
        work(trx).catch((error: unknown) => {
          first = error;
          throw error;
        }),
      config,
    );
  } catch (error) {
    throw first ?? error;
  }
}
