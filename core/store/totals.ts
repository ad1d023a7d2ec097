import type { Knex } from 'knex';
import { HOURS_PER_DAY, hourOf } from '../analytics/hours.js';
import type { Scan } from '../findings/scan.js';
import type { Database } from './database.js';

/** The fields of a finding that it is counted by. */
const FACETS = ['rule_id', 'detector_layer', 'severity'] as const;
export type Facet = (typeof FACETS)[number];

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

  async apply(database: Database, trx: Knex.Transaction): Promise<void> {
    // Transactions that lock rows in one order cannot deadlock.
    const rows = [...this.rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
    const [first] = rows;
    if (first === undefined) return;
    const sums = Object.keys(first.amounts).map((column) => `${column} = ${this.table}.${column} + excluded.${column}`);
    const merged = rows.map(({ key, amounts }) => ({ ...key, ...amounts }));
    await database.insert(trx, this.table, merged, `on conflict (${Object.keys(first.key)}) do update set ${sums}`);
  }
}

/**
 * Runs in the transaction that stores the scans, so the totals count exactly what was committed. It comes last there,
 * as every machine wants these same rows.
 */
export async function addToTotals(database: Database, trx: Knex.Transaction, scans: readonly Scan[]): Promise<void> {
  const ofScans = new Increments<'total' | 'risk_sum'>('hourly_scans');
  const hourly = new Increments<'total'>('hourly_findings');
  const daily = new Increments<'total'>('daily_findings');
  for (const { created_at, verdict, risk_score, findings } of scans) {
    const hour = hourOf(created_at);
    const day = Math.floor(hour / HOURS_PER_DAY);
    ofScans.add({ hour, verdict }, { total: 1, risk_sum: risk_score });
    for (const finding of findings) {
      for (const facet of FACETS) {
        hourly.add({ facet, hour, name: finding[facet] }, { total: 1 });
        daily.add({ facet, day, name: finding[facet] }, { total: 1 });
      }
    }
  }
  for (const increments of [ofScans, hourly, daily]) await increments.apply(database, trx);
}
