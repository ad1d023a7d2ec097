import type { FailOn } from '../../config/schema.js';
import type { Scan } from '../../core/findings/scan.js';
import { reaches, VERDICTS, type Verdict } from '../../core/findings/verdict.js';

export const EXIT = { passed: 0, reachedThreshold: 1, unusable: 2, incomplete: 3 } as const;

export const FAIL_ON: readonly FailOn[] = ['caution', 'suspicious', 'malicious', 'never'];

/** The exit status of a run, as its scans come in. */
export class ExitStatus {
  scanned = 0;
  /** How many verdicts reached the threshold. */
  reached = 0;
  private incomplete = false;

  constructor(private readonly failOn: FailOn) {}

  add(scan: Scan): this {
    this.addVerdict(scan.verdict);
    this.incomplete ||= !scan.coverage.complete;
    return this;
  }

  addVerdict(given: Verdict): void {
    const threshold = VERDICTS.find((verdict) => verdict.toLowerCase() === this.failOn);
    this.scanned += 1;
    if (threshold && reaches(given, threshold)) this.reached += 1;
  }

  /** An input that could not be scanned leaves the run incomplete, whatever the others gave. */
  addFailure(): void {
    this.incomplete = true;
  }

  get code(): number {
    if (this.scanned === 0) return EXIT.unusable;
    if (this.reached > 0) return EXIT.reachedThreshold;
    return this.incomplete ? EXIT.incomplete : EXIT.passed;
  }
}
