import { ACT_KINDS } from '../acts/act.js';
import { COMPONENT_KINDS } from '../setup/component.js';

const text = (maxLength: number) => ({ type: 'string', minLength: 1, maxLength }) as const;
const VALUES = { type: 'array', maxItems: 10_000, items: text(1000) } as const;
const KIND = { type: 'string', enum: COMPONENT_KINDS } as const;

const POLICY_RULE_SCHEMA = {
  type: 'object',
  additionalProperties: false,
  required: ['deny'],
  properties: {
    deny: { type: 'string', enum: ACT_KINDS },
    name: text(100),
    only: { ...VALUES, minItems: 1 },
    except: VALUES,
    kinds: { type: 'array', minItems: 1, items: KIND },
    unless_pinned: { type: 'boolean' },
    action: { type: 'string', enum: ['block', 'warn'] },
    reason: text(500),
  },
} as const;

/** For a configuration file and the API alike. `faultInPolicy` checks what a schema cannot. */
export const POLICY_SCHEMA = {
  type: 'object',
  additionalProperties: false,
  properties: {
    require_approval: { type: 'boolean' },
    approval_except: { type: 'array', items: KIND },
    rules: { type: 'array', maxItems: 500, items: POLICY_RULE_SCHEMA },
    contact: text(500),
    allow_local_suppressions: { type: 'boolean' },
  },
} as const;
