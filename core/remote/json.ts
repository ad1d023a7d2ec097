import { InputError } from '../input-error.js';
import { decodeBytes } from '../text/decode-bytes.js';

export type JsonFields = Readonly<Record<string, unknown>>;

/** Of a listing or an index. */
export const MAX_JSON_BYTES = 16 * 1024 * 1024;

export const jsonFields = (value: unknown): JsonFields => (typeof value === 'object' && value ? { ...value } : {});

export const jsonString = (value: unknown): string | null => (typeof value === 'string' && value ? value : null);

export function parseAnswer(body: Uint8Array): JsonFields {
  try {
    return jsonFields(JSON.parse(decodeBytes(body)));
  } catch {
    throw new InputError('unparsable', "the registry's answer is not JSON");
  }
}

export function jsonRows(holder: JsonFields, key: string): JsonFields[] {
  const rows = holder[key];
  if (!Array.isArray(rows)) throw new InputError('unparsable', `the registry's answer has no list of ${key}`);
  return rows.map(jsonFields);
}
