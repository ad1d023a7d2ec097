import { lookAlikes } from '../lazy-libraries.js';

const UNUSUAL = /[^\t\n -~]{1,4096}/g;
/** Dashes, common arrows, box drawing and Chinese: most of what is not ASCII in a skill. */
const NEEDS_NO_FOLDING = /^[\u2013\u2014\u2190-\u2195\u2500-\u257f\u3001\u3002\u4e00-\u9fff]+$/;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu;
const PUNCTUATION: readonly (readonly [RegExp, string])[] = [
  [/[‘’‛]/g, "'"],
  [/[“”„]/g, '"'],
  [/[‐‑‒−]/g, '-'],
  [/[\u2028\u2029\u2800]/g, ' '],
];
/** Alphabets that have letters shaped like Latin ones, and the marks that can be piled on a letter. */
const MAY_IMITATE_LATIN = /[\u0250-\u036f\u0370-\u058f\u13a0-\u13ff\u1d00-\u1d7f\ua4d0-\ua4ff]/g;
const HAS_IMITATOR = new RegExp(MAY_IMITATE_LATIN.source);
const ASCII_LETTER = /[A-Za-z]/;
const NEIGHBOURHOOD = 16;

function latinTwin(letter: string): string {
  if (letter >= '\u0300' && letter <= '\u036f') return '';
  const twin = lookAlikes()[letter];
  if (twin === undefined || !/^[A-Za-z]$/.test(twin)) return letter;
  // The table folds every upright stroke to `l`.
  return twin === 'l' && letter !== letter.toLowerCase() ? 'I' : twin;
}

/** A word spelled wholly in look-alikes, with no letter near it that only another alphabet has. */
function standsAmongLatin(text: string, start: number, end: number): boolean {
  if (end - start < 2) return false;
  const around = text.slice(Math.max(0, start - NEIGHBOURHOOD), end + NEIGHBOURHOOD);
  return ASCII_LETTER.test(around) && !HAS_IMITATOR.test(around.replace(MAY_IMITATE_LATIN, latinTwin));
}

/**
 * What a reader takes the text to say: invisible characters out, compatibility forms and look-alike letters folded.
 * Only letters among Latin ones are folded, so Russian and Greek stay readable. No line is added or lost.
 */
export function normalize(text: string): string {
  return text.replace(UNUSUAL, (run: string, at: number) => {
    if (NEEDS_NO_FOLDING.test(run)) return run;
    let visible = run
      .replace(/[\v\f]/g, ' ')
      .replace(INVISIBLE, '')
      .normalize('NFKC');
    for (const [marks, plain] of PUNCTUATION) visible = visible.replace(marks, plain);
    if (!HAS_IMITATOR.test(visible)) return visible;
    const touchesLatin = ASCII_LETTER.test((text[at - 1] ?? '') + (text[at + run.length] ?? ''));
    return touchesLatin || standsAmongLatin(text, at, at + run.length)
      ? visible.replace(MAY_IMITATE_LATIN, latinTwin)
      : visible;
  });
}

export function unifyLineEnds(text: string): string {
  return text.replace(/\r\0?\n|\r/g, '\n');
}
