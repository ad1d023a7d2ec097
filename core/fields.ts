export type Fields = Record<string, unknown>;

/** A map of JSON or YAML, as opposed to a list or a plain value. */
export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
