import { HOURS_PER_DAY, type HourlyCount, type Span } from '../analytics/hours.js';
import type { VerdictTotal } from '../analytics/overview.js';
import type { Severity } from '../findings/finding.js';
import type { Verdict } from '../findings/verdict.js';
import type { Database } from './database.js';
import type { Facet } from './totals.js';

const HOURS_PER_WEEK = 7 * HOURS_PER_DAY;

export interface NamedCount {
  readonly name: string;
  readonly count: number;
}

const DURING = 'hour >= ? and hour < ?';

/** The whole days of a span, and the hours before and after them. */
const FINDINGS_BY_NAME = `select name, sum(total) as count from (
    select name, total from hourly_findings where facet = ? and ${DURING}
    union all select name, total from daily_findings where facet = ? and day >= ? and day < ?
    union all select name, total from hourly_findings where facet = ? and ${DURING}
  ) as parts group by name`;

/** Reads the hourly totals that `addToTotals` keeps. Calendars are left to core/analytics. */
export class AnalyticsRepository {
  constructor(private readonly database: Database) {}

  verdictTotals({ from, to }: Span): Promise<VerdictTotal[]> {
    const columns = 'verdict, sum(total) as count, sum(risk_sum) as "riskSum"';
    return this.database.select(`select ${columns} from hourly_scans where ${DURING} group by verdict`, [from, to]);
  }

  /** Most findings first, then by name. Sorted here because the two databases collate differently. */
  async findingsBy(facet: Facet, { from, to }: Span): Promise<NamedCount[]> {
    const firstDay = Math.ceil(from / HOURS_PER_DAY);
    const endDay = Math.floor(to / HOURS_PER_DAY);
    const headEnd = Math.min(firstDay * HOURS_PER_DAY, to);
    const tailStart = Math.max(endDay * HOURS_PER_DAY, headEnd);
    const values = [facet, from, headEnd, facet, firstDay, endDay, facet, tailStart, to];
    const rows = await this.database.select<NamedCount>(FINDINGS_BY_NAME, values);
    return rows.sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
  }

  scansByHour({ from, to }: Span): Promise<HourlyCount<Verdict>[]> {
    const sql = `select hour, verdict as name, total as count from hourly_scans where ${DURING}`;
    return this.database.select(sql, [from, to]);
  }

  /** All the weeks of the span are folded into the first one of the epoch, which keeps each hour's weekday. */
  severitiesByHour({ from, to }: Span): Promise<HourlyCount<Severity>[]> {
    const sql = `select hour % ${HOURS_PER_WEEK} as hour, name, sum(total) as count from hourly_findings
      where facet = 'severity' and ${DURING} group by 1, 2`;
    return this.database.select(sql, [from, to]);
  }
}
