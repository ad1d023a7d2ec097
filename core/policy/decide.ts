import { type Coverage, isComplete, type Scan, whyUnexamined } from '../findings/scan.js';
import { assess } from '../findings/score.js';
import { reaches, VERDICTS, type Verdict } from '../findings/verdict.js';
import type { Standing } from '../remote/sweep-log.js';
import { type Decision, decisionFor, type FailOn, isControl, type Reason } from './decision.js';

interface Judged {
  readonly verdict: Verdict;
  readonly coverage: Coverage;
  /** An earlier one, perhaps at another level. */
  readonly decision?: Decision;
}

function verdictReasons(verdict: Verdict, failOn: FailOn): Reason[] {
  const level = VERDICTS.find((one) => one.toLowerCase() === failOn);
  if (!level || !reaches(verdict, level)) return [];
  return [{ cause: 'verdict', detail: `The verdict is ${verdict}, and blocking starts at ${level}.` }];
}

function gapIn(coverage: Coverage): string {
  const failed = coverage.layers.find(({ status }) => status === 'failed');
  if (failed) return `the layer ${failed.id} failed`;
  return whyUnexamined(coverage) ?? 'something that an agent could read or run was not read';
}

function coverageReasons(coverage: Coverage): Reason[] {
  // A stored scan may be marked complete although no layer ran.
  if (coverage.complete && isComplete(coverage)) return [];
  return [{ cause: 'incomplete', detail: `The scan is incomplete: ${gapIn(coverage)}.` }];
}

/** Pass or block. An incomplete scan blocks at every level, or padding a skill would get it through. */
export function decide({ verdict, coverage, decision }: Judged, failOn: FailOn): Decision {
  // No other reason depends on the score or the level, so each stands.
  const others = decision?.reasons.filter(isControl) ?? [];
  return decisionFor([...verdictReasons(verdict, failOn), ...others, ...coverageReasons(coverage)], decision?.warnings);
}

/** A sweep keeps no reasons, only whether there was one besides the verdict. */
export function decideRemembered({ verdict, barred }: Standing, failOn: FailOn): Decision {
  const earlier: Reason[] = barred ? [{ cause: 'policy', detail: 'It was blocked when it was last scanned.' }] : [];
  return decisionFor([...verdictReasons(verdict, failOn), ...earlier]);
}

export function decidedAt<Result extends Judged>(
  failOn: FailOn,
  scan: Result,
): Result & Pick<Scan, 'fail_on' | 'decision'> {
  return { ...scan, fail_on: failOn, decision: decide(scan, failOn) };
}

/** Scores a scan and decides on it. Whatever changes its findings or its coverage ends with this. */
export function judged<Result extends Pick<Scan, 'findings' | 'coverage' | 'fail_on'>>(scan: Result) {
  return decidedAt(scan.fail_on, { ...scan, ...assess(scan.findings, scan.coverage.complete) });
}
