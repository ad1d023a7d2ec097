import type { Verdict } from '../findings/verdict.js';
import { noVerdicts, rounded, sum, type VerdictCounts } from './figures.js';

export interface VerdictTotal {
  readonly verdict: Verdict;
  readonly count: number;
  readonly riskSum: number;
}

export interface Overview {
  readonly total_scans: number;
  readonly verdict_breakdown: VerdictCounts;
  readonly avg_risk_score: number;
  readonly total_findings: number;
}

export function overviewOf(totals: readonly VerdictTotal[], findings: number): Overview {
  const verdicts = noVerdicts();
  for (const { verdict, count } of totals) verdicts[verdict] += count;
  const scans = sum(Object.values(verdicts));
  return {
    total_scans: scans,
    verdict_breakdown: verdicts,
    avg_risk_score: scans === 0 ? 0 : rounded(sum(totals.map(({ riskSum }) => riskSum)) / scans),
    total_findings: findings,
  };
}
