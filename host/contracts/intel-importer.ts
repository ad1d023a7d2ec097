import type { Campaign, Signature } from '../../core/intel/model.js';
import type { IndicatorType } from '../../core/text/indicator.js';

export interface ImportedIndicator {
  readonly type: IndicatorType;
  readonly value: string;
  /** Where it stands in the document, such as `row 7`, for the error if the host refuses it. */
  readonly position: string;
}

export type ImportedSignature = Pick<Signature, 'pattern_type' | 'pattern_value'> &
  Partial<Pick<Signature, 'name' | 'description' | 'severity' | 'confidence' | 'category' | 'ioc_type' | 'enabled'>> &
  Pick<ImportedIndicator, 'position'>;

export interface ImportedCampaign
  extends Pick<Campaign, 'name'>,
    Partial<Pick<Campaign, 'description' | 'first_seen' | 'last_seen' | 'attributed_to' | 'total_skills_affected'>> {
  readonly iocs: readonly ImportedIndicator[];
  readonly signatures: readonly ImportedSignature[];
}

export interface ImportedIntel {
  readonly campaigns: readonly ImportedCampaign[];
  /** One for each row that was left out, with its position. */
  readonly errors: readonly string[];
}

export interface IntelDocument {
  readonly text: string;
  /** Stands in as the campaign of indicators that have none. */
  readonly name: string;
}

/** Reads one format. The host validates, merges and deduplicates what it gives. */
export interface IntelImporter {
  /** Throws when the document as a whole cannot be read. */
  read(document: IntelDocument): ImportedIntel | Promise<ImportedIntel>;
}
