import type { Knex } from 'knex';
import type { ComponentFilter } from '../../fleet/records.js';
import { hostTerm, packageTerm } from '../../fleet/terms.js';
import { nameHas } from '../name-search.js';
import { among, countOf, equalTo, type Page, type Paging } from '../rows.js';
import type { MachineRow } from './rows.js';

/** With more installs than this, it is quicker to ask each machine than to go through them. */
const FEW_INSTALLS = 150_000;
/** With more matches than this, a page is found sooner by walking the list than by sorting them. */
export const FEW_MATCHES = 2000;

export const NUMBER = 'fleet_versions.number';

/** Narrows a query of `fleet_versions`: to `find` the matches by their indexes, or to `test` rows that are at hand. */
export type Narrow = (query: Knex.QueryBuilder, way: 'find' | 'test') => Knex.QueryBuilder;

export function matching(
  db: Knex,
  { search, host, package: wanted, content_hash, ...columns }: ComponentFilter,
): Narrow {
  const terms = [host === undefined ? [] : hostTerm(host), wanted === undefined ? [] : packageTerm(wanted)].flat();
  const hash = content_hash?.toLowerCase();
  return (query, way) => {
    // SQLite would walk a column's index for each row at hand, unless the column is in an expression.
    const equals = way === 'find' ? '?? = ?' : "?? || '' = ?";
    for (const [column, value] of Object.entries(equalTo(columns)))
      query.whereRaw(equals, [`fleet_versions.${column}`, value]);
    if (search !== undefined) query.where(nameHas(db, search));
    for (const { facet, term } of terms) {
      const doing = db('fleet_terms').where(equalTo({ facet, term })).select('version');
      if (way === 'find') query.whereIn(NUMBER, doing);
      else whereAny(query, doing.where('fleet_terms.version', db.ref(NUMBER)));
    }
    return hash ? query.where((either) => either.where('content_hash', hash).orWhere('stored_hash', hash)) : query;
  };
}

/** As `exists`, which PostgreSQL would turn into a join of both whole tables. */
export const whereAny = (query: Knex.QueryBuilder, rows: Knex.QueryBuilder) =>
  query.whereRaw('? is not null', [rows.limit(1)]);

/** A cross join keeps SQLite to this order of tables. */
export const installsWithVersions = (db: Knex) =>
  db('installs').joinRaw('cross join fleet_versions').where(NUMBER, db.ref('installs.version'));

export const commonestFirst = (query: Knex.QueryBuilder) =>
  query.orderBy('machine_count', 'desc').orderBy('number', 'desc');

/** One page of `total` matches. */
export const versionsAt = (db: Knex, narrow: Narrow, total: number, { limit, offset }: Paging) =>
  commonestFirst(narrow(db('fleet_versions'), total > FEW_MATCHES ? 'test' : 'find'))
    .limit(limit)
    .offset(offset);

/** The machines that have any of these versions, and how many versions those are. */
export async function having(db: Knex, narrow: Narrow): Promise<{ query: Knex.QueryBuilder; versions: number }> {
  const found = () => narrow(db('fleet_versions'), 'find');
  const [{ versions, installs, most }] = await found().select(
    db.raw('count(*) as versions, sum(machine_count) as installs, max(machine_count) as most'),
  );
  const query = db('machines');
  if (most === (await countOf(query))) return { query, versions };
  if (installs < FEW_INSTALLS) {
    // As a subquery, PostgreSQL would go through every machine's installs.
    const machines = await db('installs').whereIn('version', found().select('number')).distinct().pluck('machine');
    query.where(among(db, 'number', machines));
  } else {
    whereAny(
      query,
      narrow(installsWithVersions(db), 'test').where('machine', db.ref('machines.number')).select('machine'),
    );
  }
  return { query, versions };
}

/** One pass gives the total and the page, since there are few machines and finding them is what costs. */
export async function pageOfMachines(db: Knex, query: Knex.QueryBuilder, paging: Paging): Promise<Page<MachineRow>> {
  const all: number[] = await query.orderBy(['name', 'number']).pluck('number');
  const page = among(db, 'number', all.slice(paging.offset, paging.offset + paging.limit));
  return { total: all.length, rows: await db('machines').where(page).orderBy(['name', 'number']) };
}
