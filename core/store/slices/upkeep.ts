import type { Knex } from 'knex';
import type { Database } from '../database.js';
import { settledUntil } from '../insertion-clock.js';
import { StoreUnavailable } from '../store-unavailable.js';
import { fieldsOf, SLICE, SLICED, type Stretch, timesOf } from './format.js';

const STRETCHES = 'select first, last from scan_slices order by last';
const NTH_ADDED = 'select added from scans where added between ? and ? order by added limit 1 offset ?';

/** What these slices, in order, leave out: the newest scans, and those round any that were pruned. */
export function gapsBetween(slices: readonly Stretch[]): Stretch[] {
  const firsts = [0, ...slices.map(({ last }) => last + 1)];
  return firsts
    .map((first, index) => ({ first, last: (slices[index]?.first ?? Number.MAX_SAFE_INTEGER) - 1 }))
    .filter(({ first, last }) => first <= last);
}

const overlapping = (db: Knex, { first, last }: Stretch) =>
  db('scan_slices').where('last', '>=', first).where('first', '<=', last);

/** A stretch that has a slice's worth of scans, and can get no more. */
async function nextDue(database: Database, size: number): Promise<Stretch | undefined> {
  const settled = await settledUntil(database);
  for (const { first, last } of gapsBetween(await database.select<Stretch>(STRETCHES))) {
    const [end] = await database.select<{ added: number }>(NTH_ADDED, [first, Math.min(last, settled), size - 1]);
    if (end) return { first, last: end.added };
  }
  return undefined;
}

async function addSlice(database: Database, trx: Knex.Transaction, stretch: Stretch): Promise<void> {
  // Another process may have made it, or pruned, since it was found due.
  if (await overlapping(trx, stretch).first('last')) return;
  const scans = await trx('scans').whereBetween('added', [stretch.first, stretch.last]).select(SLICED);
  if (scans.length === 0) return;
  const made = scans.map(({ created_at }) => created_at);
  const slice = { ...stretch, earliest: Math.min(...made), latest: Math.max(...made), times: timesOf(scans) };
  await database.insert(trx, 'scan_slices', [slice]);
  const fields = fieldsOf(scans).map((field) => ({ ...field, slice: stretch.last }));
  await database.insert(trx, 'slice_fields', fields);
}

/**
 * Copies what lists filter by into slices, a column to a row, since a database takes a second to intersect two filters
 * that are each on most of a million scans. A stored scan never changes, so neither does a slice. Lists are right
 * without them, and so a database that takes no writes is no fault here.
 */
export async function sliceScans(database: Database, size = SLICE): Promise<void> {
  try {
    for (;;) {
      const due = await nextDue(database, size);
      if (!due) return;
      await database.write((trx) => addSlice(database, trx, due), 'slices');
    }
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
  }
}

/** Runs in the transaction that deletes these scans, whose subject is `slices`. */
export async function dropSlicesOf(trx: Knex.Transaction, added: readonly number[]): Promise<void> {
  if (added.length > 0) await overlapping(trx, { first: Math.min(...added), last: Math.max(...added) }).delete();
}
