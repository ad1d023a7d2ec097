import type { Knex } from 'knex';
import type { HourlyCount, Span } from '../analytics/hours.js';
import type { VerdictTotal } from '../analytics/overview.js';
import type { Severity } from '../findings/finding.js';
import type { Verdict } from '../findings/verdict.js';
import type { Database } from './database.js';
import type { Facet } from './totals.js';

/** PostgreSQL returns big integers, and their sums, as strings. */
type Amount = number | string;

export interface NamedCount {
  readonly name: string;
  readonly count: number;
}

const during = (db: Knex, table: string, { from, to }: Span) =>
  db(table).where('hour', '>=', from).where('hour', '<', to);

/** Reads the hourly totals that `addToTotals` keeps. Calendars are left to core/analytics. */
export class AnalyticsRepository {
  constructor(private readonly database: Database) {}

  async verdictTotals(span: Span): Promise<VerdictTotal[]> {
    const rows: { verdict: Verdict; count: Amount; risk: Amount }[] = await this.database.read((db) =>
      during(db, 'hourly_scans', span).select('verdict').sum({ count: 'total', risk: 'risk_sum' }).groupBy('verdict'),
    );
    return rows.map(({ verdict, count, risk }) => ({ verdict, count: Number(count), riskSum: Number(risk) }));
  }

  /** Most findings first, then by name. Sorted here because the two databases collate differently. */
  async findingsBy(facet: Facet, span: Span): Promise<NamedCount[]> {
    const rows: { name: string; count: Amount }[] = await this.database.read((db) =>
      during(db, 'hourly_findings', span).where({ facet }).select('name').sum({ count: 'total' }).groupBy('name'),
    );
    return rows
      .map(({ name, count }) => ({ name, count: Number(count) }))
      .sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
  }

  scansByHour(span: Span): Promise<HourlyCount<Verdict>[]> {
    return this.hourly((db) => during(db, 'hourly_scans', span).select('hour', 'total', { name: 'verdict' }));
  }

  severitiesByHour(span: Span): Promise<HourlyCount<Severity>[]> {
    return this.hourly((db) =>
      during(db, 'hourly_findings', span).where({ facet: 'severity' }).select('hour', 'total', 'name'),
    );
  }

  private async hourly<Name extends string>(query: (db: Knex) => Knex.QueryBuilder): Promise<HourlyCount<Name>[]> {
    const rows: { hour: number; name: Name; total: Amount }[] = await this.database.read(async (db) => query(db));
    return rows.map(({ hour, name, total }) => ({ hour, name, count: Number(total) }));
  }
}
