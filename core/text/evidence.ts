import { findSecrets } from './secrets/find-secrets.js';
import { MASK } from './secrets/values.js';

const UNSEEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
/** One selector after an emoji only picks how it is drawn. */
const EMOJI_STYLE = String.raw`(?<=\p{Extended_Pictographic})\ufe0f`;
/** Made on first use, as looking up the properties takes longer than a start may. */
let unprintable: RegExp | undefined;
const PLAIN_ASCII = /^[ -~]*$/;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escaped(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
  return SHORT_ESCAPES[character] ?? (hex.length > 4 ? `\\u{${hex}}` : `\\u${hex}`);
}

/** One line that is safe on a terminal: control, bidirectional and invisible characters become escapes. */
export function printable(text: string): string {
  if (PLAIN_ASCII.test(text)) return text;
  unprintable ??= new RegExp(`(?!${EMOJI_STYLE})${UNSEEN}`, 'gu');
  return text.replace(unprintable, escaped);
}

/**
 * Hides the keys, tokens and passwords in a text, and keeps every line where it was. Hosts, paths and commands stay.
 * `file` is the path that the text comes from: in a `.env` and its like, every value is a secret.
 */
export function maskSecrets(text: string, file?: string): string {
  let masked = '';
  let from = 0;
  for (const { start, end } of findSecrets(text, file)) {
    masked += text.slice(from, start) + text.slice(start, end).replace(/[^\n]+/g, MASK);
    from = end;
  }
  return masked + text.slice(from);
}

/** At most `length` UTF-16 units, ending in an ellipsis when cut. It never splits a surrogate pair. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const EVIDENCE_LENGTH = 240;
/** Masking looks this far past the cut, so a secret that straddles it is still recognised. */
const LOOKAHEAD = 2048;

/** A skill's text as a result may carry it: masked, printable and short. */
export function safeText(text: string, length = EVIDENCE_LENGTH, file?: string): string {
  return shorten(printable(shorten(maskSecrets(shorten(text, length + LOOKAHEAD), file), length)), length);
}

/** A path stays exact, since reports locate files by it. */
export const maskedTarget = (target: string) => (/:\/\/|[?@]/.test(target) ? maskSecrets(target) : target);
