import type { Span } from './line-index.js';

/**
 * The first run of at least `length` characters of one kind between `from` and `to`. Such a run covers one of every
 * `length` positions, so only those are tried, where a regular expression would try them all.
 */
export function longRun(
  text: string,
  isOfKind: (code: number) => boolean,
  length: number,
  from = 0,
  to = text.length,
): Span | undefined {
  for (let end = from + length - 1; end < to; end += length) {
    let start = end;
    while (start >= from && isOfKind(text.charCodeAt(start))) start--;
    if (start++ === end) continue;
    while (end < to && isOfKind(text.charCodeAt(end))) end++;
    if (end - start >= length) return { start, end };
  }
  return undefined;
}

/** The ASCII characters that match, as a test of a character's code. */
export function asciiKind(pattern: RegExp): (code: number) => boolean {
  const members = Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
  return (code) => code < 128 && members[code] === 1;
}
