import { ACT_KINDS, ACT_SOURCES, CONSENTS } from '../../../core/acts/act.js';
import { CATEGORIES } from '../../../core/findings/finding.js';
import { AUTHORITIES, CAUSES } from '../../../core/policy/decision.js';
import {
  BOOLEAN,
  COUNTS,
  INTEGER,
  KIND,
  LEVEL,
  listOf,
  OUTCOME,
  record,
  SCOPE,
  SCORE,
  SEVERITY,
  TEXT,
  TEXT_OR_NULL,
  TEXTS,
  VERDICT,
} from './common.js';
import { INTEL_REVISION } from './intelligence.js';

export const ACT = record({
  kind: { type: 'string', enum: ACT_KINDS },
  value: TEXT_OR_NULL,
  what: TEXT_OR_NULL,
  file: TEXT,
  line: INTEGER,
  from: { type: 'string', enum: ACT_SOURCES },
  consent: { enum: [...CONSENTS, null] },
  pinned: { type: ['boolean', 'null'] },
  trigger: TEXT_OR_NULL,
});

const CAPABILITIES = record({ hosts: TEXTS, secrets: TEXTS, programs: TEXTS, writes: TEXTS, autoruns: TEXTS });

const BRIEF_FINDING = {
  rule_id: TEXT,
  title: TEXT,
  severity: SEVERITY,
  confidence: { type: 'number', minimum: 0, maximum: 1 },
  category: { type: 'string', enum: CATEGORIES },
  detector_layer: TEXT,
  evidence: TEXTS,
} as const;

const FINDING = {
  id: TEXT,
  ...BRIEF_FINDING,
  description: TEXT,
  file: TEXT,
  line_start: { type: 'integer', minimum: 1 },
  fingerprint: TEXT,
  metadata: { type: 'object' },
} as const;

const recordWith = <const Always extends object, const Sometimes extends object>(
  always: Always,
  sometimes: Sometimes,
) => ({ ...record(always), properties: { ...always, ...sometimes } }) as const;

const REASONS = listOf(
  recordWith(
    { cause: { type: 'string', enum: CAUSES }, detail: TEXT },
    { authority: { type: 'string', enum: AUTHORITIES }, rule: TEXT, acts: listOf(ACT) },
  ),
);

export const DECISION = recordWith({ outcome: OUTCOME, reasons: REASONS }, { warnings: REASONS });

const ACCEPTANCE = record({
  source: { type: 'string', enum: ['configuration', 'baseline', 'lock', 'server'] },
  reason: TEXT,
  expires: TEXT_OR_NULL,
});

const findingLists = <const Fields extends object>(fields: Fields, sometimes: object = {}) => ({
  findings: listOf(recordWith(fields, { payload_hash: TEXT, ...sometimes })),
  suppressed: listOf(recordWith({ ...fields, suppression: ACCEPTANCE }, { payload_hash: TEXT, ...sometimes })),
});

/** For the sender, which scores again after its own suppressions. */
const SITE = { site: record({ view: INTEGER, start: INTEGER, end: INTEGER }) };

const PLACEMENT = {
  agents: TEXTS,
  scope: SCOPE,
  location: TEXT,
  root: TEXT,
  purl: TEXT_OR_NULL,
  version: TEXT_OR_NULL,
} as const;
const COMPONENT = {
  kind: { enum: [...KIND.enum, null] },
  agent: TEXT_OR_NULL,
  ...PLACEMENT,
  location: TEXT_OR_NULL,
  root: TEXT_OR_NULL,
} as const;

const HEADLINE = {
  scan_id: TEXT,
  target: TEXT,
  verdict: VERDICT,
  risk_score: SCORE,
  skill_name: TEXT_OR_NULL,
  duration_ms: INTEGER,
} as const;
const TALLY = {
  overall_severity: SEVERITY,
  skill_author: TEXT_OR_NULL,
  finding_count: INTEGER,
  content_hash: TEXT,
} as const;
const ORIGIN = { key_id: TEXT_OR_NULL, labels: { type: 'object', additionalProperties: TEXT } } as const;

const DETAIL = {
  status: TEXT,
  decision: DECISION,
  revisions: record({ rules: TEXT, intelligence: TEXT }),
  acts: listOf(ACT),
  capabilities: CAPABILITIES,
  coverage: record({
    complete: BOOLEAN,
    files: INTEGER,
    unread: listOf(recordWith({ file: TEXT, reason: TEXT }, { sha256: TEXT_OR_NULL, accepted: ACCEPTANCE })),
    layers: listOf(
      record({ id: TEXT, status: { type: 'string', enum: ['ran', 'skipped', 'failed'] }, reason: TEXT_OR_NULL }),
    ),
  }),
} as const;

export const SCAN_RESULT = record({
  ...HEADLINE,
  ...COMPONENT,
  ...TALLY,
  ...DETAIL,
  finding_count_by_severity: COUNTS,
  ...findingLists(FINDING),
});

export const SKILLS_RESULT = record({
  intelligence: INTEL_REVISION,
  scans: listOf({
    type: 'object',
    description: 'A scan with remediations, the indicators that the skill names, and the hashes of its files',
    required: [...Object.keys({ ...HEADLINE, ...DETAIL }), 'findings', 'indicators', 'file_hashes'],
    properties: {
      ...HEADLINE,
      kind: KIND,
      placement: record(PLACEMENT),
      ...TALLY,
      ...DETAIL,
      ...findingLists({ ...FINDING, remediation: TEXT }, SITE),
    },
  }),
});

const LISTED = { created_at: TEXT, complete: BOOLEAN, outcome: OUTCOME } as const;

export const SCAN_SUMMARY = record({ ...HEADLINE, ...COMPONENT, status: TEXT, ...LISTED });

export const REPORT_SUMMARY = record({
  ...HEADLINE,
  ...COMPONENT,
  ...TALLY,
  ...ORIGIN,
  ...LISTED,
});

export const DETAILED_REPORT = record({
  ...HEADLINE,
  ...COMPONENT,
  ...TALLY,
  ...DETAIL,
  ...ORIGIN,
  created_at: TEXT,
  completed_at: TEXT,
  layers_executed: TEXTS,
  fail_on: LEVEL,
  act_summary: listOf(
    record({ kind: ACT.properties.kind, text: TEXT, file: TEXT_OR_NULL, line: { type: ['integer', 'null'] } }),
  ),
  ...findingLists({ ...FINDING, remediation: TEXT }),
  severity_breakdown: COUNTS,
  category_breakdown: COUNTS,
  detector_breakdown: COUNTS,
});

export const DIFF_RESULT = record({
  verdict_changed: BOOLEAN,
  old_verdict: VERDICT,
  new_verdict: VERDICT,
  risk_delta: INTEGER,
  old_risk_score: SCORE,
  new_risk_score: SCORE,
  complete: BOOLEAN,
  decision: DECISION,
  old_complete: BOOLEAN,
  not_compared: TEXTS,
  new_findings: listOf(record(BRIEF_FINDING)),
  removed_findings: listOf(record(BRIEF_FINDING)),
  unchanged_findings: listOf(record(BRIEF_FINDING)),
  new_acts: listOf(ACT),
  removed_acts: listOf(ACT),
  new_capabilities: CAPABILITIES,
  removed_capabilities: CAPABILITIES,
  old_scan_id: TEXT,
  new_scan_id: TEXT,
});
