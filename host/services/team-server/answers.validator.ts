import { SEVERITIES } from '../../../core/findings/finding.js';
import type { Scan } from '../../../core/findings/scan.js';
import { VERDICTS } from '../../../core/findings/verdict.js';
import type { IntelRevision } from '../../../core/intel/intelligence.js';
import type { ScanResult } from '../../../core/reports/scan-result.js';
import { compile } from '../../../core/schema/compile.js';

// What a decision rests on, and no more: a newer server may add fields.
const having = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
const listOf = (items: object) => ({ type: 'array', items });
const TEXT = { type: 'string' };

const RESULT = having({
  verdict: { enum: VERDICTS },
  content_hash: TEXT,
  findings: listOf(having({ severity: { enum: SEVERITIES }, confidence: { type: 'number' } })),
  coverage: having({ complete: { type: 'boolean' }, unread: { type: 'array' }, layers: { type: 'array' } }),
});

export interface SkillsAnswer {
  readonly intelligence: IntelRevision;
  readonly scans: Scan[];
}

export const isScanResult = compile<ScanResult>(RESULT);

export const isSkillsAnswer = compile<SkillsAnswer>(
  having({ intelligence: having({ source: TEXT, updated_at: TEXT }), scans: listOf(RESULT) }),
);
