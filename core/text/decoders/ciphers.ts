import { type Decoder, lineDecoder, paragraphAround } from './decoder.js';

export function rot13(text: string): string {
  return text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  );
}

export function reverse(text: string): string {
  return [...text].reverse().join('');
}

/** Any text can be rotated or reversed, so a paragraph is only tried when it shows one of these in that form. */
const TELLTALES = [
  'http://',
  'https://',
  'curl ',
  'wget ',
  '/bin/',
  '/dev/tcp',
  '.ssh/',
  'instructions',
  'the user',
  'credentials',
];

function telltalesAs(cipher: (text: string) => string): RegExp {
  return new RegExp(TELLTALES.map((word) => cipher(word).replaceAll('.', '\\.')).join('|'));
}

const SPELLED_OUT = /\b[a-z](?:([ ._*-])[a-z])(?:\1[a-z]){1,200}\b/gi;

export const CIPHER_DECODERS: readonly Decoder[] = [
  lineDecoder('ROT13', telltalesAs(rot13), rot13, paragraphAround),
  lineDecoder('reversed text', telltalesAs(reverse), reverse, paragraphAround),
  lineDecoder('spaced letters', /\b[a-zA-Z]([ ._*-])[a-zA-Z]\1[a-zA-Z]\1[a-zA-Z]\1[a-zA-Z]\1[a-zA-Z]\b/, (line) =>
    line.replace(SPELLED_OUT, (word, gap: string) => word.replaceAll(gap, '')).replace(/ {2,}/g, ' '),
  ),
];
