import { SEVERITIES } from '../../../core/findings/finding.js';
import { VERDICTS } from '../../../core/findings/verdict.js';
import { FAIL_ON } from '../../../core/policy/decision.js';
import { COMPONENT_KINDS, SCOPES } from '../../../core/setup/component.js';

export const TEXT = { type: 'string' } as const;
export const TEXT_OR_NULL = { type: ['string', 'null'] } as const;
export const TEXTS = { type: 'array', items: TEXT } as const;
export const INTEGER = { type: 'integer' } as const;
export const BOOLEAN = { type: 'boolean' } as const;
export const COUNTS = { type: 'object', additionalProperties: INTEGER } as const;
export const VERDICT = { type: 'string', enum: VERDICTS } as const;
export const KIND = { type: 'string', enum: COMPONENT_KINDS } as const;
export const SCOPE = { enum: [...SCOPES, null] } as const;
export const LEVEL = { type: 'string', enum: FAIL_ON } as const;
export const SEVERITY = { type: 'string', enum: SEVERITIES } as const;
export const OUTCOME = { type: 'string', enum: ['pass', 'block'] } as const;
export const SCORE = { type: 'integer', minimum: 0, maximum: 100 } as const;

/** A label that people choose. */
export const NAME = {
  type: 'string',
  minLength: 1,
  maxLength: 200,
  pattern: '^(?!\\s*$)[^\\x00-\\x1f]*$',
  title: 'one line that is not blank',
} as const;

export const PAGE = {
  limit: { type: 'integer', minimum: 1, maximum: 1000, default: 50 },
  offset: { type: 'integer', minimum: 0, maximum: 1_000_000_000, default: 0 },
} as const;

export const WHOLE_PAGE = { ...PAGE, limit: { ...PAGE.limit, default: PAGE.limit.maximum } } as const;

export const hex = (digits: number) =>
  ({ type: 'string', pattern: `^[0-9a-f]{${digits}}$`, title: `${digits} hexadecimal digits` }) as const;

export const orNull = <const Shape extends object>(shape: Shape) => ({ ...shape, type: ['object', 'null'] }) as const;

/** A response's object, which has exactly these fields. */
export function record<const Properties extends object>(properties: Properties) {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false } as const;
}

export function listOf<const Item extends object>(items: Item) {
  return { type: 'array', items } as const;
}

export const ERROR = { type: 'object', properties: { detail: TEXT }, required: ['detail'] } as const;
