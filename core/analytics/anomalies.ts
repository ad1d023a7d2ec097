import { rounded, sum } from './figures.js';
import type { Point } from './series.js';

export const ALERT_TYPES = ['volume_spike', 'malicious_rate_spike'] as const;

export interface Anomaly {
  readonly alert_type: (typeof ALERT_TYPES)[number];
  readonly bucket: string;
  readonly value: number;
  /** What the value exceeded, in the same unit. */
  readonly threshold: number;
  readonly message: string;
}

const Z_LIMIT = 3;
/** A bucket is judged by those before it alone: in its own baseline, a spike would widen the deviation and hide. */
const BASELINE = { least: 5, most: 30 };
/** The share of fewer scans than this says little. */
const LEAST_SCANS_FOR_RATE = 5;

interface Measure {
  readonly alert: Anomaly['alert_type'];
  readonly noun: string;
  readonly unit: string;
  counts(point: Point): boolean;
  of(point: Point): number;
  /** The deviation that chance alone gives. Without it, any change from a flat baseline would be an anomaly. */
  noise(mean: number, point: Point): number;
}

const MEASURES: readonly Measure[] = [
  {
    alert: 'volume_spike',
    noun: 'Scan volume',
    unit: '',
    counts: () => true,
    of: ({ value }) => value,
    noise: (mean) => Math.max(1, Math.sqrt(mean)),
  },
  {
    alert: 'malicious_rate_spike',
    noun: 'Malicious rate',
    unit: '%',
    counts: ({ value }) => value >= LEAST_SCANS_FOR_RATE,
    of: ({ value, verdicts }) => (100 * verdicts.MALICIOUS) / value,
    noise: (mean, { value }) => Math.max(100 / value, Math.sqrt((mean * (100 - mean)) / value)),
  },
];

function spikes(series: readonly Point[], { alert, noun, unit, counts, of, noise }: Measure): Anomaly[] {
  const points = series.filter(counts);
  return points.flatMap((point, index) => {
    if (index < BASELINE.least) return [];
    const baseline = points.slice(Math.max(0, index - BASELINE.most), index).map(of);
    const mean = sum(baseline) / baseline.length;
    const variance = sum(baseline.map((value) => (value - mean) ** 2)) / (baseline.length - 1);
    const deviation = Math.max(Math.sqrt(variance), noise(mean, point));
    const [value, threshold] = [rounded(of(point)), rounded(mean + Z_LIMIT * deviation)];
    if (value <= threshold) return [];
    const z = ((value - mean) / deviation).toFixed(1);
    const message = `${noun} was ${value}${unit} in ${point.bucket}, against a usual ${rounded(mean)}${unit} (z-score ${z})`;
    return [{ alert_type: alert, bucket: point.bucket, value, threshold, message }];
  });
}

/** Oldest first. The empty buckets before the first scan are no baseline: a new installation starts without alerts. */
export function anomaliesIn(series: readonly Point[]): Anomaly[] {
  const start = series.findIndex(({ value }) => value > 0);
  if (start === -1) return [];
  return MEASURES.flatMap((measure) => spikes(series.slice(start), measure)).sort((a, b) =>
    a.bucket.localeCompare(b.bucket, 'en'),
  );
}
