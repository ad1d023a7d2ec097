import { CAUSES } from '../../../core/policy/decision.js';
import { REVIEW_STATUSES } from '../../../core/team/review.js';
import { RULING_KINDS } from '../../../core/team/ruling.js';
import {
  BOOLEAN,
  hex,
  INTEGER,
  KIND,
  listOf,
  NAME,
  orNull,
  record,
  SCORE,
  TEXT,
  TEXT_OR_NULL,
  TEXTS,
  VERDICT,
} from './common.js';
import { ACT, SCAN_RESULT } from './scan-responses.js';

export const REASON = { ...NAME, maxLength: 500 } as const;
export const CONTENT_HASH = hex(64);
export const FINGERPRINT = hex(32);
export const RULING_KIND = { type: 'string', enum: RULING_KINDS } as const;
export const REVIEW_STATUS = { type: 'string', enum: REVIEW_STATUSES } as const;

const WHO = { key_id: TEXT_OR_NULL, name: TEXT_OR_NULL } as const;
const SIGNED = { ...WHO, at: TEXT, reason: TEXT } as const;
export const ACTOR = record(WHO);

export const RULING = record({
  id: TEXT,
  kind: RULING_KIND,
  content_hash: TEXT_OR_NULL,
  fingerprint: TEXT_OR_NULL,
  name: TEXT_OR_NULL,
  scan_id: TEXT_OR_NULL,
  reason: TEXT,
  expires: TEXT_OR_NULL,
  exempt: BOOLEAN,
  accepted: listOf(record({ rule: TEXT, title: TEXT, file: TEXT })),
  created_at: TEXT,
  created_by: ACTOR,
  revoked: orNull(record(SIGNED)),
});

export const REVIEW = record({
  id: TEXT,
  status: REVIEW_STATUS,
  content_hash: TEXT,
  kind: KIND,
  name: TEXT_OR_NULL,
  verdict: VERDICT,
  risk_score: SCORE,
  causes: listOf({ type: 'string', enum: CAUSES }),
  created_at: TEXT,
  asked_by: listOf(record({ ...SIGNED, user: TEXT, target: TEXT })),
  closed: orNull(record(SIGNED)),
});

const LINE = record({
  number: { type: ['integer', 'null'] },
  hit: BOOLEAN,
  text: { ...TEXTS, description: 'Before the match, the match, and after it' },
});

export const WHOLE_REVIEW = record({
  ...REVIEW.properties,
  scan: SCAN_RESULT,
  gained: { type: ['array', 'null'], items: ACT, description: 'Since the closest approved version, if there is one' },
  excerpts: listOf(record({ finding: { ...INTEGER, description: 'Its index in scan.findings' }, lines: listOf(LINE) })),
});
