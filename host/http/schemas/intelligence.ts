import { CATEGORIES } from '../../../core/findings/finding.js';
import { CAMPAIGN_STATUSES, PATTERN_TYPES } from '../../../core/intel/model.js';
import { INDICATOR_TYPES } from '../../../core/text/indicator.js';
import { BOOLEAN, listOf, NAME, record, SEVERITY, TEXT, TEXT_OR_NULL, TEXTS } from './common.js';

const DESCRIPTION = { type: 'string', maxLength: 10_000 } as const;

const SOURCE = record({ name: TEXT, updated_at: TEXT_OR_NULL });

export const INTEL_REVISION = record({
  id: TEXT,
  source: TEXT,
  updated_at: TEXT,
  sources: listOf({ ...SOURCE, properties: { ...SOURCE.properties, stale_at: TEXT } }),
});

export const SIGNATURE_FIELDS = {
  name: NAME,
  description: DESCRIPTION,
  severity: SEVERITY,
  confidence: { type: 'number', minimum: 0, maximum: 1 },
  category: { type: 'string', enum: CATEGORIES },
  pattern_type: { type: 'string', enum: PATTERN_TYPES },
  pattern_value: TEXT,
  ioc_type: { enum: [...INDICATOR_TYPES, null] },
  campaign_id: TEXT_OR_NULL,
  source: { type: 'string', maxLength: 2000 },
  enabled: BOOLEAN,
} as const;

export const CAMPAIGN_FIELDS = {
  name: NAME,
  description: DESCRIPTION,
  first_seen: TEXT_OR_NULL,
  last_seen: TEXT_OR_NULL,
  attributed_to: { type: 'string', maxLength: 2000 },
  iocs: TEXTS,
  total_skills_affected: { type: 'integer', minimum: 0, maximum: 1_000_000_000 },
  status: { type: 'string', enum: CAMPAIGN_STATUSES },
} as const;

/** Leaves out what else a body holds, so that a record can be sent back as it was read, `id` and all. */
export function only<Fields extends object, Body extends object>(fields: Fields, body: Body): Body {
  return Object.fromEntries(Object.entries(body).filter(([name]) => Object.hasOwn(fields, name))) as Body;
}
