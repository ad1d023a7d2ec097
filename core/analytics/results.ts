import type { Anomaly } from './anomalies.js';
import type { Period } from './calendar.js';
import type { Heatmap } from './heatmap.js';
import type { Overview } from './overview.js';
import type { Comparison, Point } from './series.js';

export const DEFAULT_WINDOW = 7;
export const DEFAULT_TOP_RULES = 10;
/** All of time has nothing before it, so without `days` the comparison takes this many. */
export const COMPARED_DAYS = 30;

export interface Trends {
  readonly series: Point[];
  readonly period_comparison: Comparison;
  readonly anomalies: Anomaly[];
}

export interface TopRules {
  readonly top_rules: { readonly rule_id: string; readonly count: number }[];
}

export interface LayerCounts {
  readonly layers: { readonly layer: string; readonly findings_count: number }[];
}

export interface AnalyticsSummary extends Overview, Trends, TopRules, LayerCounts {
  readonly days: number | null;
  readonly period: Period;
}

export interface ServedSummary extends AnalyticsSummary {
  /** The title is null for a rule that no loaded plugin has. */
  readonly top_rules: { readonly rule_id: string; readonly title: string | null; readonly count: number }[];
  readonly heatmap: Heatmap;
}
