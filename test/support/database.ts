import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { isPostgresUrl } from '../../core/store/postgres-url.js';
import { ownDatabase, query } from './postgres.js';
import { tempFolder } from './temp-folder.js';

/** True in the project that runs the store's and the service's tests a second time. */
export const ON_POSTGRES = process.env.SVC_TEST_ENGINE === 'postgres';

/** The path or URL of a new database that lasts for one test. */
export const newDatabase = async () => (ON_POSTGRES ? ownDatabase() : join(tempFolder(), 'svc.db'));

/** The variable that points svc at it. */
export const databaseEnv = (database) => ({ [isPostgresUrl(database) ? 'SVC_DATABASE_URL' : 'SVC_DB_PATH']: database });

/** Runs one statement behind svc's back, and gives its rows. */
export async function sql(database, statement) {
  if (isPostgresUrl(database)) return query(database, statement);
  const sqlite = new Sqlite(database);
  try {
    const prepared = sqlite.prepare(statement);
    return prepared.reader ? prepared.all() : void prepared.run();
  } finally {
    sqlite.close();
  }
}

/** Keeps scans from being stored, but not from being read, until the function that it gives is called. */
export async function lockScans(database) {
  if (!isPostgresUrl(database)) {
    const sqlite = new Sqlite(database).exec('begin immediate');
    return async () => void sqlite.close();
  }
  const { default: pg } = await import('pg');
  const client = new pg.Client(database).on('error', () => {});
  await client.connect();
  await client.query('begin; lock table scans in exclusive mode');
  return () => client.end();
}
