import { safeText } from '../text/evidence.js';
import type { FindingMetadata } from './finding.js';

/** Also what ends a value that contains itself. */
const MAX_DEPTH = 8;

function isPlain(value: unknown): value is object {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function safeValue(value: unknown, key: string, depth: number): unknown {
  // A path has to stay exact to locate its file, so whatever shows one makes it printable.
  if (typeof value === 'string') return key === 'file' ? value : safeText(value);
  if (value === null || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (depth > MAX_DEPTH) throw new TypeError(`metadata is nested more than ${MAX_DEPTH} deep`);
  if (Array.isArray(value)) return value.map((item) => safeValue(item, key, depth + 1));
  if (isPlain(value)) return safeFields(value, depth + 1);
  throw new TypeError(`metadata must hold JSON values only, and "${key}" is not one`);
}

function safeFields(fields: object, depth: number): Record<string, unknown> {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [safeText(key), safeValue(value, key, depth)]));
}

/** A copy whose text is safe to show. Throws on anything that JSON cannot hold. */
export function safeMetadata(metadata: FindingMetadata): FindingMetadata {
  return safeFields(metadata, 1);
}
