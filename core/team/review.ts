import type { Act } from '../acts/act.js';
import type { Verdict } from '../findings/verdict.js';
import type { Cause } from '../policy/decision.js';
import type { Policy } from '../policy/policy.js';
import type { Excerpt } from '../reports/excerpts.js';
import type { ScanResult } from '../reports/scan-result.js';
import type { ComponentKind } from '../setup/component.js';
import type { RulingKind } from './ruling.js';

/** A key as it was named at the time. Both are null on a server that has no keys. */
export interface Actor {
  readonly key_id: string | null;
  readonly name: string | null;
}

/** Something that somebody did, and why. */
export interface Signed extends Actor {
  /** ISO 8601. */
  readonly at: string;
  readonly reason: string;
}

export interface PolicyRecord {
  /** 0 until a policy has been pushed. */
  readonly revision: number;
  readonly policy: Policy;
  readonly updated_at: string | null;
  readonly updated_by: Actor | null;
}

/** A ruling as the API lists it. */
export interface RulingRecord {
  readonly id: string;
  readonly kind: RulingKind;
  readonly content_hash: string | null;
  readonly fingerprint: string | null;
  /** The component's. */
  readonly name: string | null;
  readonly scan_id: string | null;
  readonly reason: string;
  readonly expires: string | null;
  readonly exempt: boolean;
  /** The findings that it accepts, when it was made from a scan. */
  readonly accepted: readonly { readonly rule: string; readonly title: string; readonly file: string }[];
  readonly created_at: string;
  readonly created_by: Actor;
  readonly revoked: Signed | null;
}

export const REVIEW_STATUSES = ['open', 'approved', 'banned', 'declined'] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];

export interface Asker extends Signed {
  /** Who and where, in the sender's own words: a team may share a key. */
  readonly user: string;
  readonly target: string;
}

export const whoAsked = ({ name, user }: Asker) => (name && user ? `${name} (${user})` : name || user || 'somebody');

export interface Review {
  readonly id: string;
  readonly status: ReviewStatus;
  readonly content_hash: string;
  readonly kind: ComponentKind | null;
  readonly name: string | null;
  readonly verdict: Verdict;
  readonly risk_score: number;
  /** Why it was blocked. */
  readonly causes: readonly Cause[];
  readonly created_at: string;
  readonly asked_by: readonly Asker[];
  readonly closed: Signed | null;
}

/** What a reviewer reads. It is fixed by the first request, so an approval accepts nothing that was not shown. */
export interface Dossier {
  readonly scan: ScanResult;
  /** Since the closest approved version. Null when there is none. */
  readonly gained: readonly Act[] | null;
  /** The masked source around findings, by their place in `scan.findings`. */
  readonly excerpts: readonly { readonly finding: number; readonly lines: Excerpt }[];
}
