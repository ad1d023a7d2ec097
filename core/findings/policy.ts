import type { Severity } from './finding.js';

/** As the operator writes it. Every selector that is given must match. */
export interface Suppression {
  readonly rule?: string;
  /** A glob for where the skill lies. What a skill calls itself is never consulted. */
  readonly skill?: string;
  /** A glob for a file inside the skill. */
  readonly path?: string;
  readonly fingerprint?: string;
  /** Of a file that was not read. Such a suppression accepts that file, and no finding. */
  readonly sha256?: string;
  readonly reason: string;
  /** The last day on which it applies, in UTC: `2027-03-31`. */
  readonly expires?: string;
}

/** A finding that a baseline accepts. */
export interface BaselineFinding {
  readonly skill: string;
  readonly file: string;
  readonly rule: string;
  /** For whoever reviews the file. */
  readonly title: string;
  readonly layer: string;
  /** The worst that was accepted, before any override. */
  readonly severity: Severity;
  readonly confidence: number;
  readonly payload_hash: string;
  /** How many copies were accepted. */
  readonly count: number;
  readonly reason: string;
}

/** A file that a baseline accepts without its being read. */
export interface BaselineFile {
  readonly skill: string;
  readonly file: string;
  readonly sha256: string;
  readonly reason: string;
}

export interface Baseline {
  readonly findings: readonly BaselineFinding[];
  readonly unread: readonly BaselineFile[];
}

export interface SkillSuppression extends Omit<Suppression, 'skill' | 'path'> {
  readonly path?: RegExp;
  readonly expired: boolean;
}

/** What the operator has decided, as far as it bears on one skill today. Plain data, so that it reaches a worker. */
export interface Policy {
  readonly suppressions: readonly SkillSuppression[];
  readonly severities: Readonly<Record<string, Severity>>;
  readonly baseline: Baseline;
  /** Of all that was decided, about any skill. */
  readonly revision: string;
}

/** The policy for the skill at a scan's `target`. Undefined when the operator has decided nothing. */
export type PolicyFor = (target: string) => Policy | undefined;
