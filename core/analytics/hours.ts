export const HOUR_MS = 3_600_000;
export const HOURS_PER_DAY = 24;

/** Analytics count time in whole hours since the epoch, which no time zone can shift. */
export function hourOf(epochMs: number): number {
  return Math.floor(epochMs / HOUR_MS);
}

/** From the hour `from` up to, but not including, the hour `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** The hour under way and those before it, 24 for each day. Without `days`, all of time so far. */
export function lastDays(days: number | undefined, nowMs: number): Span {
  const to = hourOf(nowMs) + 1;
  return { from: days === undefined ? 0 : Math.max(0, to - days * HOURS_PER_DAY), to };
}

/** The span of the same length that ends where this one starts. */
export function spanBefore({ from, to }: Span): Span {
  return { from: from - (to - from), to: from };
}

/** How many scans with one verdict, or findings of one severity, an hour had. */
export interface HourlyCount<Name extends string> {
  readonly hour: number;
  readonly name: Name;
  readonly count: number;
}
