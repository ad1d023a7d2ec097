import type { Verdict } from '../findings/verdict.js';
import { CALENDARS, type Period } from './calendar.js';
import { noVerdicts, rounded, sum, type VerdictCounts } from './figures.js';
import type { HourlyCount, Span } from './hours.js';

/** About 100 days by the hour, or seven years by the day. A longer series keeps its latest points. */
export const MOST_POINTS = 2500;

export interface Point {
  readonly bucket: string;
  /** How many scans. */
  readonly value: number;
  readonly moving_avg: number;
  readonly verdicts: VerdictCounts;
}

/** One point for each bucket that the span touches, oldest first. The first averages cover fewer than `window`. */
export function seriesOf(scans: readonly HourlyCount<Verdict>[], span: Span, period: Period, window: number): Point[] {
  const { bucketOf, label } = CALENDARS[period];
  const last = bucketOf(span.to - 1);
  const first = Math.max(bucketOf(span.from), last - MOST_POINTS + 1);
  const buckets = Array.from({ length: last - first + 1 }, noVerdicts);
  for (const { hour, name, count } of scans) {
    const verdicts = buckets[bucketOf(hour) - first];
    if (verdicts) verdicts[name] += count;
  }
  const values: number[] = [];
  let inWindow = 0;
  return buckets.map((verdicts, index) => {
    const value = sum(Object.values(verdicts));
    values.push(value);
    inWindow += value - (values[index - window] ?? 0);
    return {
      bucket: label(first + index),
      value,
      moving_avg: rounded(inWindow / Math.min(window, index + 1)),
      verdicts,
    };
  });
}

export interface Comparison {
  readonly current_count: number;
  readonly previous_count: number;
  readonly change_absolute: number;
  readonly change_percent: number;
}

/** Growth from nothing has no percentage. It is given as 100, so that the field is always a number. */
export function compare(current: number, previous: number): Comparison {
  const change = current - previous;
  return {
    current_count: current,
    previous_count: previous,
    change_absolute: change,
    change_percent: previous === 0 ? Math.sign(change) * 100 : rounded((change / previous) * 100),
  };
}
