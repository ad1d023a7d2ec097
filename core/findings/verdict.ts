/** Worst first. */
export const VERDICTS = ['MALICIOUS', 'SUSPICIOUS', 'CAUTION', 'CLEAN'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const LOWEST_SCORE: Record<Verdict, number> = { MALICIOUS: 75, SUSPICIOUS: 40, CAUTION: 15, CLEAN: 0 };

export function verdictOf(score: number): Verdict {
  return VERDICTS.find((verdict) => score >= LOWEST_SCORE[verdict]) ?? 'CLEAN';
}

export function reaches(verdict: Verdict, threshold: Verdict): boolean {
  return LOWEST_SCORE[verdict] >= LOWEST_SCORE[threshold];
}
