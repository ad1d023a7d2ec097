import { type Attributed, normalize, type Signature } from '../../host/contracts/index.js';

export interface TextMatch {
  readonly signature: Attributed<Signature>;
  readonly start: number;
  readonly end: number;
}

/** Finds a set of signatures in a text. `lower` is `lowerCase(text)`. */
export type TextMatcher = (text: string, lower: string) => TextMatch[];

/** For one signature in one text. Further repeats would add nothing to the score. */
export const MAX_MATCHES = 20;

/** Written without spaces, so that each character counts as a token. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
export const WORD_CHARACTER = String.raw`(?:[a-z\d_]|(?![\0-\x7f${UNSPACED}])[\p{L}\p{N}])`;

const INSIDE_TOKEN = new RegExp(String.raw`(?<=${WORD_CHARACTER})${WORD_CHARACTER}|(?<=\d)\.\d|(?<=\d\.)\d`, 'uy');

/** A dotted number is one token: `1.2.3.4` is in neither `11.2.3.45` nor `1.2.3.4.5`. */
export function isTokenBoundary(lower: string, offset: number): boolean {
  INSIDE_TOKEN.lastIndex = offset;
  return !INSIDE_TOKEN.test(lower);
}

/** Keeps every offset: `İ` would become two characters, and a sigma's form would depend on its neighbours. */
export function lowerCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

/** A signature's text as it would stand in a view, in lower case. */
export function phraseOf(signature: Signature): string {
  return lowerCase(normalize(signature.pattern_value.replace(/\r\n?/g, '\n'))).trim();
}
