import type { Category, Severity } from '../findings/finding.js';
import type { IndicatorType } from '../text/indicator.js';

export const PATTERN_TYPES = ['regex', 'exact', 'fuzzy', 'ioc'] as const;
export type PatternType = (typeof PATTERN_TYPES)[number];

export const CAMPAIGN_STATUSES = ['active', 'inactive', 'monitoring'] as const;
export type CampaignStatus = (typeof CAMPAIGN_STATUSES)[number];

export interface Signature {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly severity: Severity;
  readonly confidence: number;
  readonly category: Category;
  readonly pattern_type: PatternType;
  readonly pattern_value: string;
  readonly ioc_type: IndicatorType | null;
  readonly campaign_id: string | null;
  readonly source: string;
  readonly enabled: boolean;
  /** ISO 8601, like `updated_at`. */
  readonly created_at: string;
  readonly updated_at: string;
}

export interface Campaign {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  /** `YYYY-MM-DD`, like `last_seen`. */
  readonly first_seen: string | null;
  readonly last_seen: string | null;
  /** Actors' handles, separated by commas. */
  readonly attributed_to: string;
  readonly iocs: readonly string[];
  readonly total_skills_affected: number;
  readonly status: CampaignStatus;
}

export interface Publisher {
  /** In lower case. */
  readonly handle: string;
  readonly is_known_threat_actor: boolean;
  /** From 0 (hostile) to 100. */
  readonly reputation_score: number;
  readonly campaign_id: string | null;
}
