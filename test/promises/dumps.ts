import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { ON_POSTGRES } from '../support/database.js';
import { query } from '../support/postgres.js';
import { BIN } from '../support/postgres-found.js';

function dumpSqlite(file) {
  const sqlite = new Sqlite(file);
  const column = (statement) => sqlite.prepare(statement).pluck().all();
  const rowsOf = (table) => {
    const values = sqlite.pragma(`table_info("${table}")`).map(({ name }) => `quote("${name}")`);
    return column(`select 'insert into "${table}" values (' || ${values.join(" || ', ' || ")} || ')' from "${table}"`);
  };
  const statements = [
    `pragma application_id = ${sqlite.pragma('application_id', { simple: true })}`,
    'pragma foreign_keys = off',
    ...column("select sql from sqlite_master where name not like 'sqlite_%'"),
    ...column("select name from sqlite_master where type = 'table' and name not like 'sqlite_%'").flatMap(rowsOf),
  ];
  sqlite.close();
  return `${statements.join(';\n')};\n`;
}

/** Without the job engine's schemas, which are its own to migrate, and without what only psql reads. */
function dumpPostgres(url) {
  const flags = ['--inserts', '--no-owner', '--no-privileges', '--no-comments', '--exclude-schema=svc_*_queue'];
  return execFileSync(join(BIN, 'pg_dump'), [...flags, url], { encoding: 'utf8' }).replace(/^(?:\\.*|--.*)?\n/gm, '');
}

/** The whole database as SQL. */
export const dump = (database) => (ON_POSTGRES ? dumpPostgres(database) : dumpSqlite(database));

export async function restore(database, statements) {
  if (ON_POSTGRES) await query(database, statements);
  else new Sqlite(database).exec(`${statements.replace(/off;\n/, '$&begin;')}commit;`).close();
}
