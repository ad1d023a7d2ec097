import type { Knex } from 'knex';
import { toColumn } from './columns.js';
import { isPostgres } from './database.js';

export interface Paging {
  readonly limit: number;
  readonly offset: number;
}

export interface Page<Row> {
  /** Of all the rows that match, on any page. */
  readonly total: number;
  readonly rows: Row[];
}

/** SQLite takes 500 rows in one of knex's inserts. */
const BATCH = 500;

export function* batches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += BATCH) yield items.slice(start, start + BATCH);
}

export async function insertAll(trx: Knex, table: string, rows: readonly object[]): Promise<void> {
  for (const batch of batches(rows)) await trx(table).insert(batch);
}

/** A `where` for the filters that were given. */
export function equalTo(filters: Readonly<Record<string, string | undefined>>): Record<string, string | null> {
  return Object.fromEntries(
    Object.entries(filters).flatMap(([column, value]) => (value === undefined ? [] : [[column, toColumn(value)]])),
  );
}

/** A condition with one parameter, however many the values are. */
export function among(
  db: Knex,
  column: string | Knex.Raw,
  values: readonly (string | null)[] | readonly number[],
): Knex.Raw {
  if (isPostgres(db)) return db.raw('?? = any (?)', [column, values as string[]]);
  return db.raw('?? in (select value from json_each(?))', [column, JSON.stringify(values)]);
}

/** As `among`, for `select`: the members of a JSON array, so that one prepared statement serves any number of them. */
export const LISTED = {
  sqlite: 'in (select value from json_each(?))',
  postgres: '= any (array(select json_array_elements_text(?)))',
} as const;

/** The rows that have this text in a column. No character is a wildcard. */
export const holding = (db: Knex, column: string, text: string): Knex.Raw =>
  db.raw(`${isPostgres(db) ? 'strpos' : 'instr'}(??, ?) > 0`, [column, text]);

/** The rows that have this text in any of these escaped columns, in any letter case that the database knows. */
export function orMentioning(query: Knex.QueryBuilder, columns: readonly string[], text: string): void {
  const part = `%${toColumn(text)?.replace(/[!%_]/g, '!$&')}%`;
  for (const column of columns) query.orWhereRaw("lower(??) like lower(?) escape '!'", [column, part]);
}

export async function countOf(query: Knex.QueryBuilder): Promise<number> {
  const [{ total }] = await query.clone().count({ total: '*' });
  return Number(total);
}

/** For a table whose writers take turns. */
export async function nextPosition(trx: Knex, table: string): Promise<number> {
  const [row] = await trx(table).max({ last: 'position' });
  return Number(row?.last ?? 0) + 1;
}
