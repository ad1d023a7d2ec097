import type { Knex } from 'knex';
import { hourOf } from '../analytics/hours.js';
import type { Scan } from '../findings/scan.js';

/** The fields of a finding that it is counted by. */
const FACETS = ['rule_id', 'detector_layer', 'severity'] as const;
export type Facet = (typeof FACETS)[number];

/** SQLite takes at most 500 rows in one of knex's inserts. */
const ROWS_PER_INSERT = 200;

/** Amounts to add to one table, merged by key: PostgreSQL refuses a statement that updates a row twice. */
class Increments<Amount extends string> {
  private readonly rows = new Map<string, { key: object; amounts: Record<Amount, number> }>();

  constructor(private readonly table: string) {}

  add(key: Record<string, string | number>, amounts: Record<Amount, number>): void {
    const id = JSON.stringify(key);
    const row = this.rows.get(id);
    if (row === undefined) this.rows.set(id, { key, amounts });
    else for (const column in amounts) row.amounts[column] += amounts[column];
  }

  async apply(trx: Knex.Transaction): Promise<void> {
    // Transactions that lock rows in one order cannot deadlock.
    const rows = [...this.rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
    const [first] = rows;
    if (first === undefined) return;
    const sum = (column: string) => trx.raw('?? + excluded.??', [`${this.table}.${column}`, column]);
    const sums = Object.fromEntries(Object.keys(first.amounts).map((column) => [column, sum(column)]));
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      const chunk = rows.slice(start, start + ROWS_PER_INSERT).map(({ key, amounts }) => ({ ...key, ...amounts }));
      await trx(this.table).insert(chunk).onConflict(Object.keys(first.key)).merge(sums);
    }
  }
}

/** Runs in the transaction that stores the scans, so the totals count exactly what was committed. */
export async function addToTotals(trx: Knex.Transaction, scans: readonly Scan[]): Promise<void> {
  const ofScans = new Increments<'total' | 'risk_sum'>('hourly_scans');
  const ofFindings = new Increments<'total'>('hourly_findings');
  for (const { created_at, verdict, risk_score, findings } of scans) {
    const hour = hourOf(created_at);
    ofScans.add({ hour, verdict }, { total: 1, risk_sum: risk_score });
    for (const finding of findings) {
      for (const facet of FACETS) ofFindings.add({ facet, hour, name: finding[facet] }, { total: 1 });
    }
  }
  await ofScans.apply(trx);
  await ofFindings.apply(trx);
}
