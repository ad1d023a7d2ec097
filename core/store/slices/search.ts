import type { Knex } from 'knex';
import { among, type Page, type Paging } from '../rows.js';
import { type Field, type Marked, markedBy, markedTimes, type Slice, type Timed } from './format.js';
import { gapsBetween } from './upkeep.js';

export interface Condition {
  readonly field: string;
  accepts(term: string): boolean;
}

/** From `since` up to, but not including, `until`. */
type Period = Readonly<Record<'since' | 'until', number>>;

type Hit = Slice & Marked;

const lastsOf = (slices: readonly Slice[]) => slices.map(({ last }) => last);

async function hitsAmong(db: Knex, slices: readonly Slice[], conditions: readonly Condition[]): Promise<Hit[]> {
  let hits: Hit[] | undefined;
  for (const { field, accepts } of conditions) {
    const rows: (Field & { slice: number })[] = await db('slice_fields')
      .where({ field })
      .where(among(db, 'slice', lastsOf(hits ?? slices)))
      .select('slice', 'terms', 'entries');
    const columns = new Map(rows.map((row) => [row.slice, row]));
    hits = (hits ?? slices).flatMap((slice, index) => {
      const column = columns.get(slice.last);
      const marked = column && markedBy(column, accepts, hits?.[index]);
      return marked?.count ? { ...slice, ...marked } : [];
    });
  }
  return hits ?? [];
}

async function scansOf(db: Knex, hits: readonly Hit[]): Promise<Timed[]> {
  const rows: { last: number; times: string }[] = await db('scan_slices')
    .where(among(db, 'last', lastsOf(hits)))
    .select('last', 'times');
  const times = new Map(rows.map(({ last, times }) => [last, times]));
  return hits.flatMap((hit) => markedTimes(times.get(hit.last) ?? '', hit));
}

const countIn = (hits: readonly Hit[]) => hits.reduce((sum, { count }) => sum + count, 0);

/** The slices that may have a row of the page, and how many matches are in those that surely come before it. */
function roundPage(hits: readonly Hit[], others: number, { limit, offset }: Paging) {
  const near: Hit[] = [];
  let passed = 0;
  for (const hit of hits) {
    if (others + countIn(hits.filter(({ latest }) => latest >= hit.earliest)) <= offset) passed += hit.count;
    else if (countIn(hits.filter(({ earliest }) => earliest > hit.latest)) < offset + limit) near.push(hit);
  }
  return { near, passed };
}

/** `matching` puts the same `conditions` to the rows of `scans`, for those that are in no slice. */
export async function searchSlices(
  db: Knex,
  matching: Knex.QueryBuilder,
  conditions: readonly Condition[],
  { since, until, limit, offset }: Period & Paging,
): Promise<Page<number>> {
  const slices: Slice[] = await db('scan_slices').orderBy('last').select('first', 'last', 'earliest', 'latest');
  const inPeriod = slices.filter(({ earliest, latest }) => latest >= since && earliest < until);
  const hits = await hitsAmong(db, inPeriod, conditions);
  const isWhole = ({ earliest, latest }: Slice) => earliest >= since && latest < until;
  const [whole, cut] = [hits.filter(isWhole), hits.filter((hit) => !isWhole(hit))];
  const loose = [await scansOf(db, cut)];
  for (const { first, last } of gapsBetween(slices)) {
    loose.push(await matching.clone().whereBetween('added', [first, last]).select('created_at', 'added'));
  }
  const read = loose.flat().filter(({ created_at }) => created_at >= since && created_at < until);
  const { near, passed } = roundPage(whole, read.length, { limit, offset });
  const rows = read
    .concat(await scansOf(db, near))
    .sort((a, b) => b.created_at - a.created_at || b.added - a.added)
    .slice(offset - passed, offset - passed + limit);
  return { total: countIn(whole) + read.length, rows: rows.map(({ added }) => added) };
}
