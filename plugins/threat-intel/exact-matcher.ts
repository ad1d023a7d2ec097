import type { Attributed, Signature } from '../../host/contracts/index.js';
import {
  isTokenBoundary,
  MAX_MATCHES,
  phraseOf,
  type TextMatch,
  type TextMatcher,
  WORD_CHARACTER,
} from './text-matcher.js';

interface Phrase {
  readonly signature: Attributed<Signature>;
  readonly text: string;
  /** Where the token that it is filed under stands in it. */
  readonly lead: number;
}

/** A word, in pieces if it is enormous, or any other single character. */
const TOKEN = new RegExp(String.raw`${WORD_CHARACTER}{1,256}|\S`, 'gu');

/** Each phrase is filed under its rarest token, so one pass over the text's tokens finds them all. */
export function exactMatcher(signatures: readonly Attributed<Signature>[]): TextMatcher {
  const byToken = filed(signatures);
  return (_text, lower) => {
    const matches: TextMatch[] = [];
    const counts = new Map<Phrase, number>();
    TOKEN.lastIndex = 0;
    for (let token = TOKEN.exec(lower); token; token = TOKEN.exec(lower)) {
      for (const phrase of byToken.get(token[0]) ?? []) {
        const start = token.index - phrase.lead;
        const end = start + phrase.text.length;
        const count = counts.get(phrase) ?? 0;
        if (count === MAX_MATCHES || start < 0 || !lower.startsWith(phrase.text, start)) continue;
        if (!isTokenBoundary(lower, start) || !isTokenBoundary(lower, end)) continue;
        counts.set(phrase, count + 1);
        matches.push({ signature: phrase.signature, start, end });
      }
    }
    return matches;
  };
}

function filed(signatures: readonly Attributed<Signature>[]): Map<string, Phrase[]> {
  TOKEN.lastIndex = 0;
  const phrases = signatures.map((signature) => {
    const text = phraseOf(signature);
    return { signature, text, tokens: [...text.matchAll(TOKEN)] };
  });
  const uses = new Map<string, number>();
  for (const [token] of phrases.flatMap(({ tokens }) => tokens)) uses.set(token, (uses.get(token) ?? 0) + 1);
  const commonness = ([token]: RegExpExecArray) => (uses.get(token) ?? 0) / token.length;

  const byToken = new Map<string, Phrase[]>();
  for (const { signature, text, tokens } of phrases) {
    const [rarest] = tokens.sort((a, b) => commonness(a) - commonness(b));
    if (!rarest) continue;
    const sharing = byToken.get(rarest[0]) ?? [];
    sharing.push({ signature, text, lead: rarest.index });
    byToken.set(rarest[0], sharing);
  }
  return byToken;
}
