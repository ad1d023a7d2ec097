import { SEVERITIES } from '../../../core/findings/finding.js';
import type { Scan } from '../../../core/findings/scan.js';
import { VERDICTS } from '../../../core/findings/verdict.js';
import type { IntelRevision } from '../../../core/intel/intelligence.js';
import { FAIL_ON } from '../../../core/policy/decision.js';
import type { ScanResult } from '../../../core/reports/scan-result.js';
import { compile } from '../../../core/schema/compile.js';
import type { CopyPosition, CopyUpdate, PartsUpdate, TeamRules } from '../../../core/team/copy.js';
import { RULING_KINDS, type Standing } from '../../../core/team/ruling.js';

// What a decision rests on, and no more: a newer server may add fields.
const having = (properties: object, optional: object = {}) => ({
  type: 'object',
  properties: { ...properties, ...optional },
  required: Object.keys(properties),
});
const listOf = (items: object) => ({ type: 'array', items });
const TEXT = { type: 'string' };

const NUMBER = { type: 'number' };
const BOOLEAN = { type: 'boolean' };
const OBJECT = { type: 'object' };

const FINDINGS = listOf(having({ severity: { enum: SEVERITIES }, confidence: NUMBER }));
const REVISION = having({ id: TEXT, source: TEXT, updated_at: TEXT });

const RULES = having({
  revision: TEXT,
  version: TEXT,
  layers: listOf(
    having({ id: TEXT, order: NUMBER, network: BOOLEAN }, { recipe: having({ module: TEXT, options: OBJECT }) }),
  ),
  decisions: having({
    suppressions: listOf(OBJECT),
    severities: { ...OBJECT, additionalProperties: { enum: SEVERITIES } },
    baseline: having({ findings: listOf(OBJECT), unread: listOf(OBJECT) }),
  }),
});

const TERMS = {
  policy: having({}, { rules: listOf(having({ deny: TEXT })) }),
  fail_on: { enum: FAIL_ON },
};

const SHOWN = having({
  engine: TEXT,
  acts: listOf(OBJECT),
  files: listOf(OBJECT),
  accepts: having({ findings: listOf(OBJECT), unread: listOf(OBJECT) }),
});
const TEXT_OR_NULL = { type: ['string', 'null'] };
const RULINGS = listOf(
  having(
    {
      id: TEXT,
      kind: { enum: RULING_KINDS },
      hashes: listOf(TEXT),
      fingerprint: TEXT_OR_NULL,
      reason: TEXT,
      expires: TEXT_OR_NULL,
    },
    { shown: SHOWN },
  ),
);
const STANDING = having({ ...TERMS, rulings: RULINGS });

const UPDATE = having(
  {
    judgements: listOf(having({ content_hash: TEXT, reading: TEXT, scan: NUMBER, layer: TEXT, findings: FINDINGS })),
    judged_until: NUMBER,
    more: BOOLEAN,
  },
  {
    rules: RULES,
    terms: having(TERMS),
    rulings: having({ from: TEXT, until: TEXT, afresh: BOOLEAN, added: RULINGS, gone: listOf(TEXT) }),
  },
);

const RESULT = having({
  verdict: { enum: VERDICTS },
  content_hash: TEXT,
  findings: FINDINGS,
  coverage: having({ complete: BOOLEAN, unread: { type: 'array' }, layers: { type: 'array' } }),
});

export interface SkillsAnswer {
  readonly intelligence: IntelRevision;
  readonly scans: Scan[];
  /** For a sender that said how far its copy has come. */
  readonly copy?: CopyUpdate;
  readonly standing: Standing;
}

export interface CopyState extends CopyPosition {
  /** Of the intelligence that the copy holds. */
  readonly intelligence: IntelRevision | null;
  /** Epoch milliseconds: when the server last answered. */
  readonly checked_at: number;
  /** The server then had more than has been fetched. */
  readonly behind: boolean;
}

export const isScanResult = compile<ScanResult>(RESULT);

export const isSkillsAnswer = compile<SkillsAnswer>(
  having({ intelligence: REVISION, scans: listOf(RESULT) }, { copy: UPDATE, standing: STANDING }),
);

export const isPartsUpdate = compile<PartsUpdate>(
  having({
    intelligence: REVISION,
    parts: listOf(having({ name: TEXT, digest: TEXT, records: listOf(having({ key: TEXT, value: OBJECT })) })),
    gone: listOf(TEXT),
    more: BOOLEAN,
  }),
);

export const isStanding = compile<Standing>(STANDING);

export const isTeamRules = compile<TeamRules>(RULES);

export const isCopyState = compile<CopyState>(
  having({
    rules: TEXT,
    terms: TEXT,
    ruled_until: TEXT,
    judged_until: NUMBER,
    intelligence: { ...REVISION, type: ['object', 'null'] },
    checked_at: NUMBER,
    behind: BOOLEAN,
  }),
);
