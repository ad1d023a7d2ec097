/**
 * Users' text is stored as the inside of a JSON string. PostgreSQL refuses NUL, and no UTF-8 holds a lone surrogate,
 * while their escapes are plain ASCII. Compare such a column with an escaped value.
 */
export function toColumn(text: string | null): string | null {
  return text === null ? null : JSON.stringify(text).slice(1, -1);
}

export function fromColumn(stored: string): string;
export function fromColumn(stored: string | null): string | null;
export function fromColumn(stored: string | null): string | null {
  return stored === null ? null : JSON.parse(`"${stored}"`);
}

/** Times are stored as epoch milliseconds. */
export const isoTime = (stored: number | string): string => new Date(Number(stored)).toISOString();
