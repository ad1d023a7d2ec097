import type { Knex } from 'knex';
import { among } from './rows.js';

/**
 * Narrows a query to the rows in whose JSON `column` one of some texts holds `search`, in any letter case. It reads
 * them all, so it is for tables that people fill by hand.
 */
export async function searchRecords<Held>(
  db: Knex,
  query: Knex.QueryBuilder,
  column: string,
  search: string | undefined,
  textsOf: (record: Held) => readonly (string | null)[],
): Promise<void> {
  if (search === undefined) return;
  const sought = search.trim().toLowerCase();
  const rows: { id: string; text: string }[] = await query.clone().select('id', { text: column });
  const found = rows.filter(({ text }) => textsOf(JSON.parse(text)).some((one) => one?.toLowerCase().includes(sought)));
  query.where(
    among(
      db,
      'id',
      found.map(({ id }) => id),
    ),
  );
}
