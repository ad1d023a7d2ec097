import type { Scan } from '../findings/scan.js';
import { riskScore } from '../findings/score.js';
import { reaches, type Verdict, verdictOf } from '../findings/verdict.js';

const ADVICE: Record<Verdict, string> = {
  MALICIOUS:
    'Do not install this skill: it behaves like malware. If an agent has already used it, remove it and replace the keys and passwords that it could reach.',
  SUSPICIOUS:
    'Do not install this skill until you have read the lines below. It does things that attacks do and that honest skills seldom need.',
  CAUTION:
    'This skill does something powerful that honest skills also do. Install it if you trust its source and the findings below fit its purpose.',
  CLEAN: 'No sign of an attack was found. That is not a guarantee: give it only the access that it needs.',
};

/** None for a verdict that rests on a gap alone, which must not read as if something had been found. */
export function adviceOn({ verdict, findings }: Pick<Scan, 'verdict' | 'findings'>): string | undefined {
  return reaches(verdictOf(riskScore(findings)), verdict) ? ADVICE[verdict] : undefined;
}
