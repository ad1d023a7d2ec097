import { type Finding, SEVERITIES, type Severity } from './finding.js';
import type { Scan } from './scan.js';
import { LOWEST_SCORE, verdictOf } from './verdict.js';

type Weighed = Pick<Finding, 'severity' | 'confidence'>;
type Scored = Weighed & Pick<Finding, 'rule_id' | 'metadata'>;

const POINTS: Record<Severity, number> = { critical: 100, high: 70, medium: 35, low: 8, info: 0 };

/** Each further rule counts this much of the one before, so breadth cannot stand in for weight. */
const DAMPING = 0.6;

/** The score that this finding would give alone. */
export function weightOf(finding: Weighed): number {
  return POINTS[finding.severity] * finding.confidence;
}

/**
 * Only the strongest finding of each rule counts, and only the strongest about a known indicator,
 * whichever layers report it. Each then closes its share of the distance to 100.
 */
export function riskScore(findings: readonly Scored[], complete = true): number {
  const strongest = new Map<string, number>();
  for (const finding of findings) {
    const group = finding.metadata.indicator === undefined ? finding.rule_id : 'indicator';
    strongest.set(group, Math.max(strongest.get(group) ?? 0, weightOf(finding)));
  }
  const weights = [...strongest.values()].sort((a, b) => b - a);
  const distance = weights.reduce((left, weight, rank) => left * (1 - (weight / 100) * DAMPING ** rank), 100);
  const allWeak = Math.round(weights[0] ?? 0) < LOWEST_SCORE.SUSPICIOUS;
  const ceiling = allWeak ? LOWEST_SCORE.SUSPICIOUS - 1 : 100;
  const floor = complete ? 0 : LOWEST_SCORE.CAUTION;
  return Math.max(floor, Math.min(ceiling, Math.round(100 - distance)));
}

/** What a scan's findings come to. */
export function assess(
  findings: readonly Scored[],
  complete: boolean,
): Pick<Scan, 'verdict' | 'risk_score' | 'overall_severity'> {
  const score = riskScore(findings, complete);
  return {
    verdict: verdictOf(score),
    risk_score: score,
    overall_severity: SEVERITIES.find((level) => findings.some(({ severity }) => severity === level)) ?? 'info',
  };
}
