import type { Attributed, Signature } from '../../host/contracts/index.js';
import { type Skeleton, skeletonOf } from './skeleton.js';
import { isTokenBoundary, MAX_MATCHES, phraseOf, type TextMatch, type TextMatcher } from './text-matcher.js';

/** A phrase may differ by one edit for each of these lengths that it reaches. A short word would match its neighbours. */
const LENGTHS_EARNING_AN_EDIT = [10, 20, 40];

/** How many letters of the phrase and of the text each edit passes over. */
const SWAP = [2, 2] as const;
const SINGLE_EDITS = [
  [1, 1],
  [1, 0],
  [0, 1],
] as const;

interface Phrase {
  readonly signature: Attributed<Signature>;
  readonly letters: string;
  readonly edits: number;
}

export function fuzzyMatcher(signatures: readonly Attributed<Signature>[]): TextMatcher {
  const phrases = signatures.map((signature): Phrase => {
    const { letters } = skeletonOf(phraseOf(signature));
    return { signature, letters, edits: LENGTHS_EARNING_AN_EDIT.filter((length) => letters.length >= length).length };
  });
  return (_text, lower) => {
    const skeleton = skeletonOf(lower);
    return phrases.flatMap((phrase) => find(phrase, skeleton, lower));
  };
}

/** Cut into one piece more than it may have edits, with a letter between them for swaps, a phrase keeps one whole. */
function find(phrase: Phrase, { letters, offsets }: Skeleton, lower: string): TextMatch[] {
  const { signature, edits } = phrase;
  const startOf = (letter: number) => offsets[letter] ?? 0;
  const endOf = (letter: number) => (offsets[letter - 1] ?? 0) + 1;
  const mayEnd = (letter: number) => isTokenBoundary(lower, endOf(letter));
  const matches: TextMatch[] = [];
  const size = Math.floor(phrase.letters.length / (edits + 1));

  for (let lead = 0; size > 0 && lead <= edits * size; lead += size) {
    const piece = phrase.letters.slice(lead, lead + size - (lead < edits * size ? 1 : 0));
    for (
      let at = letters.indexOf(piece);
      at !== -1 && matches.length < MAX_MATCHES;
      at = letters.indexOf(piece, at + 1)
    ) {
      // The nearest start first, so that a match does not take in a short word before it.
      for (let step = 0; step <= 2 * edits; step++) {
        const first = at - lead + (step % 2 === 0 ? step / 2 : -(step + 1) / 2);
        if (first < 0 || first >= letters.length || !isTokenBoundary(lower, startOf(first))) continue;
        const last = alignedEnd(phrase.letters, 0, letters, first, edits, mayEnd);
        if (last === -1) continue;
        const [start, end] = [startOf(first), endOf(last)];
        if (!matches.some((match) => match.start < end && start < match.end)) matches.push({ signature, start, end });
        break;
      }
    }
  }
  return matches;
}

/** Where in the text the rest of the phrase ends within so many edits, or -1. */
function alignedEnd(
  phrase: string,
  from: number,
  text: string,
  at: number,
  edits: number,
  mayEnd: (at: number) => boolean,
): number {
  if (at > text.length) return -1;
  let same = 0;
  while (from + same < phrase.length && phrase[from + same] === text[at + same]) same++;
  if (from + same >= phrase.length && mayEnd(at + same)) return at + same;
  if (edits === 0) return -1;

  const [p, t] = [from + same, at + same];
  const swapped = phrase[p] === text[t + 1] && phrase[p + 1] === text[t];
  for (const [inPhrase, inText] of swapped ? [SWAP, ...SINGLE_EDITS] : SINGLE_EDITS) {
    const end = alignedEnd(phrase, p + inPhrase, text, t + inText, edits - 1, mayEnd);
    if (end !== -1) return end;
  }
  return -1;
}
