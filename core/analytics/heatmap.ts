import { SEVERITIES, type Severity } from '../findings/finding.js';
import { WEEKDAYS, type Weekday, weekdayOf } from './calendar.js';
import { HOURS_PER_DAY, type HourlyCount } from './hours.js';

export interface Heatmap {
  /** Scans, in 168 cells. */
  readonly activity: { readonly day: Weekday; readonly hour: number; readonly count: number }[];
  /** Findings, in 35 cells. */
  readonly severity: { readonly day: Weekday; readonly severity: Severity; readonly count: number }[];
}

const HOURS = Array.from({ length: HOURS_PER_DAY }, (_, hour) => hour);

function grid<Name extends string, Column>(
  counts: readonly HourlyCount<Name>[],
  columns: readonly Column[],
  columnOf: (count: HourlyCount<Name>) => Column,
) {
  const rows = WEEKDAYS.map((day) => columns.map((column) => ({ day, column, count: 0 })));
  for (const entry of counts) {
    const cell = rows[weekdayOf(entry.hour)]?.[columns.indexOf(columnOf(entry))];
    if (cell) cell.count += entry.count;
  }
  return rows.flat();
}

export function heatmapOf(scans: readonly HourlyCount<string>[], findings: readonly HourlyCount<Severity>[]): Heatmap {
  const byHour = grid(scans, HOURS, ({ hour }) => hour % HOURS_PER_DAY);
  const bySeverity = grid(findings, SEVERITIES, ({ name }) => name);
  return {
    activity: byHour.map(({ day, column, count }) => ({ day, hour: column, count })),
    severity: bySeverity.map(({ day, column, count }) => ({ day, severity: column, count })),
  };
}
