import { ACT_KINDS, ACT_SOURCES, CONSENTS } from '../../core/acts/act.js';
import { CATEGORIES, RULE_ID, SEVERITIES } from '../../core/findings/finding.js';
import { compile } from '../../core/schema/compile.js';
import { INDICATOR_TYPES } from '../../core/text/indicator.js';
import type { DetectionLayer, LayerOutput } from '../contracts/index.js';
import { closed, listOf, shape, text } from './shapes.js';

const line = { type: 'integer', minimum: 1, maximum: Number.MAX_SAFE_INTEGER };
const severity = { enum: SEVERITIES };
const category = { enum: CATEGORIES };
const confidence = { type: 'number', minimum: 0, maximum: 1 };
const texts = listOf(text);

const ruleId = { type: 'string', pattern: RULE_ID.source };
const rule = shape(
  { id: ruleId, title: text, description: text, remediation: text, severity, category, confidence },
  { references: texts },
);

export const isDetectionLayer = compile<DetectionLayer>(
  shape({ rules: listOf(rule), scan: true }, { revision: text, idle: text }),
);

const metadata = shape(
  {},
  {
    steps: listOf(shape({ file: text, line, action: text })),
    indicator: text,
    encodings: texts,
    context: texts,
    campaign: { type: ['string', 'null'] },
    signature_id: text,
  },
);
const draft = shape(
  { rule_id: text, file: text, line, matched: text },
  { focus: text, evidence: texts, title: text, description: text, severity, category, confidence, metadata },
);
const textOrNull = { type: ['string', 'null'] };
const act = closed(
  { kind: { enum: ACT_KINDS }, value: textOrNull, file: text, line, from: { enum: ACT_SOURCES } },
  {
    what: textOrNull,
    consent: { enum: [...CONSENTS, null] },
    pinned: { type: ['boolean', 'null'] },
    trigger: textOrNull,
  },
);
const indicator = shape(
  { type: { enum: [...INDICATOR_TYPES, 'package'] }, value: text, file: text, line },
  { mentioned: { type: 'boolean' } },
);

export const isLayerOutput = compile<LayerOutput>(
  closed(
    {},
    {
      findings: listOf(draft),
      indicators: listOf(indicator),
      acts: listOf(act),
      capabilities: closed({}, { hosts: texts, secrets: texts, programs: texts, writes: texts, autoruns: texts }),
      unread: listOf(shape({ file: text, reason: text })),
      note: text,
      failure: text,
      skipped: text,
    },
  ),
);
