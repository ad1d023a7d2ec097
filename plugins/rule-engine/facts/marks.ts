import type { Site } from '../../../host/contracts/index.js';
import type { Store } from './stores.js';

/**
 * A value that code computes is a plain string in which what cannot be known stands as a private-use character:
 * `UNKNOWN`, or a mark that names where the data came from. So joining strings carries their origins along,
 * even out of one language and into another. Views hold no private-use characters, so a skill cannot write a mark.
 */
export const UNKNOWN = '\ue000';

const FIRST_MARK = 0xf0000;
export const MAX_MARKS = 120_000;
const MARKS = /[\udb80-\udbff][\udc00-\udfff]/g;
/** These three only test, which costs a fraction of matching or replacing. */
const HAS_MARK = /[\udb80-\udbff]/;
const NOT_KNOWN = /[\udb80-\ue000]/;
const KNOWN = /[^\udb80-\ue000]/;
const MARKS_AND_UNKNOWNS = /(?:\ue000|[\udb80-\udbff][\udc00-\udfff])+/g;

const MAX_VALUE_LENGTH = 65_536;

export type Source =
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'environment' }
  /** `narrowed`: one field was picked out, as when a program reads its own key from a shared file. */
  | { readonly kind: 'file'; readonly path: string; readonly narrowed: boolean }
  | { readonly kind: 'store'; readonly store: Store }
  | { readonly kind: 'identity' }
  /** `whole`: a folder of files, as a clone is. */
  | { readonly kind: 'remote'; readonly url: string; readonly narrowed: boolean; readonly whole?: boolean }
  /** Another address that the value may be, by another arm of a condition. */
  | { readonly kind: 'alternative'; readonly text: string }
  /** A name that the system makes up, which is the same wherever this mark stands. */
  | { readonly kind: 'temporary' }
  | { readonly kind: 'decoded'; readonly encoding: string; readonly text?: string | undefined }
  | { readonly kind: 'encrypted' };

export type Origin = Source & { readonly site: Site };

export function markFor(index: number): string {
  return String.fromCodePoint(FIRST_MARK + index);
}

export function indexOfMark(mark: string): number {
  return (mark.codePointAt(0) ?? 0) - FIRST_MARK;
}

/** A long list of long values, joined, has millions of marks. To match them all at once would take hundreds of megabytes. */
function* stretchesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const last = start + MAX_VALUE_LENGTH - 1;
    const end = last + ((text.codePointAt(last) ?? 0) >= FIRST_MARK ? 2 : 1);
    yield text.slice(start, end);
    start = end;
  }
}

export function marksIn(text: string): string[] {
  if (text.length <= MAX_VALUE_LENGTH) {
    const marks = (HAS_MARK.test(text) && text.match(MARKS)) || [];
    return marks.length < 2 ? marks : [...new Set(marks)];
  }
  const marks = new Set<string>();
  for (const stretch of stretchesOf(text)) for (const mark of stretch.match(MARKS) ?? []) marks.add(mark);
  return [...marks];
}

export function replaceMarks(text: string, replace: (mark: string) => string): string {
  return HAS_MARK.test(text) ? text.replace(MARKS, replace) : text;
}

/** Something computed from these values, of which only the origins are known. */
export function derivedFrom(...texts: readonly string[]): string {
  return marksIn(texts.join('')).join('') || UNKNOWN;
}

/** The known characters of a value, with `filler` for each stretch that is not known. */
export function literal(text: string, filler = ''): string {
  if (text === UNKNOWN) return filler;
  return NOT_KNOWN.test(text) ? text.replace(MARKS_AND_UNKNOWNS, filler) : text;
}

/** Whether any character of a value is known. */
export function isPartlyKnown(text: string): boolean {
  return KNOWN.test(text);
}

/** Doubling a string in a few lines must not exhaust memory. No origin is lost. */
export function bounded(text: string): string {
  if (text.length <= MAX_VALUE_LENGTH) return text;
  let opening = '';
  for (const stretch of stretchesOf(text)) {
    const known = literal(stretch, UNKNOWN);
    opening += opening.endsWith(UNKNOWN) && known.startsWith(UNKNOWN) ? known.slice(1) : known;
    if (opening.length >= MAX_VALUE_LENGTH / 2) break;
  }
  return opening.slice(0, MAX_VALUE_LENGTH / 2) + derivedFrom(text);
}
