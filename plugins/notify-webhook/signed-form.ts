const NOT_PRINTABLE_ASCII = /[^ -~]/g;

const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Python orders keys by code point. JavaScript's UTF-16 order differs beyond U+FFFF. */
const sortKey = (key: string) =>
  Array.from(key, (point) => point.codePointAt(0)?.toString(16).padStart(6, '0')).join('');

/**
 * JSON as Python's `json.dumps(sort_keys=True, separators=(',', ':'))` writes it, for numbers that need no exponent.
 * Objects are written here because JavaScript puts keys that look like numbers first, whatever their order.
 */
export function signedForm(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(signedForm).join(',')}]`;
  if (typeof value !== 'object' || value === null)
    return JSON.stringify(value).replace(NOT_PRINTABLE_ASCII, escapeUnit);
  const members = Object.entries(value).sort(([a], [b]) => (sortKey(a) < sortKey(b) ? -1 : 1));
  return `{${members.map(([key, member]) => `${signedForm(key)}:${signedForm(member)}`).join(',')}}`;
}
