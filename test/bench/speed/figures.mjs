/** By nearest rank. */
export const percentile = (values, percent) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];

export const median = (values) => percentile(values, 50);

export const duration = (ms) => (ms < 2000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** A row for a time that may be `most` times its baseline. A baseline lost in noise proves nothing. */
export function ratioRow(what, ms, baseline, baselineMs, most) {
  return {
    what,
    figure: `${duration(ms)}, ${(ms / baselineMs).toFixed(1)} times`,
    baseline: `${baseline}: ${duration(baselineMs)}`,
    target: `at most ${most} times`,
    met: baselineMs > 0 && ms <= most * baselineMs,
  };
}
