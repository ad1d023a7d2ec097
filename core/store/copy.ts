import type Sqlite from 'better-sqlite3';
import type { Knex } from 'knex';
import { InputError } from '../input-error.js';
import { REPORTED_UNTIL } from '../intel/reported-campaigns.js';
import type { Database } from './database.js';
import { countOf } from './rows.js';
import { openDatabase } from './store.js';

/** A database that nobody has used has rows in these. */
const SEEDED = [
  'migrations',
  'insertion_clock',
  'intelligence_revision',
  'seeded',
  'campaigns',
  'signatures',
  'publishers',
];

type RowCounts = Readonly<Record<string, number>>;

async function refuseIfUsed(trx: Knex, tables: readonly string[], name: string): Promise<void> {
  const used: string[] = [];
  for (const table of tables) if (!SEEDED.includes(table) && (await trx(table).first())) used.push(table);
  // Any change to the intelligence moves this time on from that of the built-in records.
  if (await trx('intelligence_revision').where('updated_at', '>', Date.parse(REPORTED_UNTIL)).first()) {
    used.push('signatures or campaigns of its own');
  }
  if (used.length > 0) {
    throw new InputError('conflict', `${name} already holds data (${used.join(', ')}), and was left as it is`);
  }
}

/** New rows go on from where the file's would have, even past rows that were deleted. */
async function copySequences(from: Knex, trx: Knex): Promise<void> {
  for (const { name, seq } of await from('sqlite_sequence').where('seq', '>', 0)) {
    const { name: column } = await from(from.raw('pragma_table_info(?)', [name]))
      .where({ pk: 1 })
      .first('name');
    await trx.raw('select setval(pg_get_serial_sequence(?, ?), ?)', [name, column, seq]);
  }
  await trx.raw("select setval('insertion_times', latest) from insertion_clock");
}

const INDEXES = `select 'drop index ' || indexrelid::regclass as undo, pg_get_indexdef(indexrelid) as redo
  from pg_index where indrelid = ?::regclass and not indisunique`;
const REFERENCES = `select format('alter table %s drop constraint %I', conrelid::regclass, conname) as undo,
    format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as redo
  from pg_constraint where conrelid = ?::regclass and contype = 'f'`;

/** Building an index and checking references once, at the end, is far quicker than doing so for each row. */
async function inBulk(trx: Knex, table: string, load: () => Promise<void>): Promise<void> {
  const { rows }: { rows: Record<'undo' | 'redo', string>[] } = await trx.raw(`${INDEXES} union all ${REFERENCES}`, [
    table,
    table,
  ]);
  for (const { undo } of rows) await trx.raw(undo);
  await load();
  for (const { redo } of rows) await trx.raw(redo);
}

async function copyTables(from: Knex, target: Database, trx: Knex.Transaction): Promise<RowCounts> {
  // In the order of their making, which puts each after those that it refers to.
  const listed = from('sqlite_master').where({ type: 'table' }).whereNot('name', 'like', 'sqlite%').orderBy('rowid');
  const tables: string[] = await listed.pluck('name');
  for (const table of tables) {
    if (await trx.schema.hasTable(table)) continue;
    throw new InputError('invalid', `The file has a table that is not svc's, so nothing was copied: ${table}`);
  }
  // Asked before the lock too, so that a database in service is not held up only to be refused.
  await refuseIfUsed(trx, tables, target.name);
  await trx.raw(`lock table ${tables}`);
  await refuseIfUsed(trx, tables, target.name);
  for (const table of SEEDED) await trx(table).delete();
  const connection: Sqlite.Database = await from.client.acquireConnection();
  const counts: Record<string, number> = {};
  for (const table of tables) {
    const rows = connection.prepare<[], object>(`select * from ${table}`);
    await inBulk(trx, table, () => target.insert(trx, table, rows.iterate()));
    const [expected, copied] = [await countOf(from(table)), await countOf(trx(table))];
    if (copied !== expected) throw new Error(`${table} has ${expected} rows and its copy ${copied}; nothing was kept`);
    counts[table] = copied;
  }
  await copySequences(from, trx);
  return counts;
}

/** Copies one moment of a SQLite database into an unused PostgreSQL one, in one transaction and a few rows at a time. */
export async function copyDatabase(file: string, url: string): Promise<{ name: string; counts: RowCounts }> {
  const source = await openDatabase(file);
  let target: Database | undefined;
  try {
    const opened = await openDatabase(url);
    target = opened;
    const counts = await opened.write((trx) => source.read((from) => copyTables(from, opened, trx)), 'schema');
    // Lists are slow until PostgreSQL has looked the new rows over. If this fails, it does so by itself later.
    await opened.select(`vacuum analyze ${Object.keys(counts)}`).catch(() => undefined);
    return { name: opened.name, counts };
  } finally {
    await Promise.all([source.close(), target?.close()]);
  }
}
