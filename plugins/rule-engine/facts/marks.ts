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

const areShort = (texts: readonly string[]) => texts.reduce((sum, { length }) => sum + length, 0) <= MAX_VALUE_LENGTH;

/** A long list of long values has millions of marks. To join it, or match them all at once, takes hundreds of megabytes. */
function* stretchesOf(texts: Iterable<string>): Generator<string> {
  for (const text of texts) {
    for (let start = 0; start < text.length; ) {
      const last = start + MAX_VALUE_LENGTH - 1;
      const end = last + ((text.codePointAt(last) ?? 0) >= FIRST_MARK ? 2 : 1);
      yield text.slice(start, end);
      start = end;
    }
  }
}

export function marksAmong(texts: readonly string[]): string[] {
  if (areShort(texts)) return marksIn(texts.join(''));
  const marks = new Set<string>();
  for (const stretch of stretchesOf(new Set(texts))) for (const mark of stretch.match(MARKS) ?? []) marks.add(mark);
  return [...marks];
}

export function marksIn(text: string): string[] {
  if (text.length > MAX_VALUE_LENGTH) return marksAmong([text]);
  const marks = (HAS_MARK.test(text) && text.match(MARKS)) || [];
  return marks.length < 2 ? marks : [...new Set(marks)];
}

export function replaceMarks(text: string, replace: (mark: string) => string): string {
  return HAS_MARK.test(text) ? text.replace(MARKS, replace) : text;
}

/** Something computed from these values, of which only the origins are known. */
export function derivedFrom(...texts: readonly string[]): string {
  return marksAmong(texts).join('') || UNKNOWN;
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

/** Doubling a string in a few lines must not exhaust memory, so a long one keeps only its opening. No origin is lost. */
export function joined(texts: readonly string[], separator = ''): string {
  const length = texts.reduce((sum, text) => sum + text.length + separator.length, -separator.length);
  if (length <= MAX_VALUE_LENGTH) return texts.join(separator);
  const pieces = texts.flatMap((text, at) => (at === 0 ? text : [separator, text]));
  let [opening, last] = ['', ''];
  for (const stretch of stretchesOf(pieces)) {
    const known = literal(stretch, UNKNOWN);
    opening += known.startsWith(UNKNOWN) && last.endsWith(UNKNOWN) ? known.slice(1) : known;
    last = known;
    if (opening.length >= MAX_VALUE_LENGTH / 2) break;
  }
  return [opening.slice(0, MAX_VALUE_LENGTH / 2), marksAmong(pieces).join('') || UNKNOWN].join('');
}

export const bounded = (text: string): string => (text.length <= MAX_VALUE_LENGTH ? text : joined([text]));
