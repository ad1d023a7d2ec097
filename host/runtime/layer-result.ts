import { distinctActs } from '../../core/acts/complete.js';
import { rankFindings } from '../../core/findings/complete.js';
import type { Coverage, LayerCoverage, Scan } from '../contracts/index.js';

export type Detections = Pick<Scan, 'findings' | 'indicators' | 'acts'>;

/** How one layer fared on one skill: checked, safe to show, and plain data. */
export interface LayerResult extends LayerCoverage, Detections {
  readonly unread: Coverage['unread'];
  /** Null when the layer gave no answer. */
  readonly revision: string | null;
}

export function withoutReport(id: string, status: 'skipped' | 'failed', reason: string): LayerResult {
  return {
    id,
    status,
    reason,
    revision: null,
    findings: [],
    indicators: [],
    acts: [],
    unread: [],
  };
}

/** What these layers found between them. */
export function mergeDetections(all: readonly Detections[]): Detections {
  return {
    findings: rankFindings(all.flatMap(({ findings }) => findings)),
    indicators: all.flatMap(({ indicators }) => indicators),
    acts: distinctActs(all.flatMap(({ acts }) => acts)),
  };
}
