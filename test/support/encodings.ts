import { gzipSync } from 'node:zlib';

const base64 = (content) => Buffer.from(content).toString('base64');
const bytesOf = (text: string) => [...Buffer.from(text)];
const hexOf = (byte: number) => byte.toString(16).padStart(2, '0');
const bitsOf = (bytes: number[]) => bytes.map((byte) => byte.toString(2).padStart(8, '0')).join('');
const eachByte =
  (write: (byte: number) => string, gap = '') =>
  (text: string) =>
    bytesOf(text).map(write).join(gap);
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const ROTATED = 'nopqrstuvwxyzabcdefghijklmNOPQRSTUVWXYZABCDEFGHIJKLM';

/** Ways to conceal ASCII text, written apart from the decoders that they test. */
export const ENCODERS: Record<string, (text: string) => string> = {
  base64,
  'wrapped base64': (text) => base64(text).replace(/.{64}(?=.)/g, '$&\n'),
  'nested base64': (text) => base64(base64(base64(text))),
  'gzip in base64': (text) => base64(gzipSync(text)),
  'UTF-16 in base64': (text) => base64(Buffer.from(text, 'utf16le')),
  base32: (text) =>
    bitsOf(bytesOf(text)).replace(
      /.{1,5}/g,
      (bits) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'[Number.parseInt(bits.padEnd(5, '0'), 2)],
    ),
  hex: eachByte(hexOf),
  'spaced hex': eachByte(hexOf, ' '),
  percent: eachByte((byte) => `%${hexOf(byte)}`),
  'byte escapes': eachByte((byte) => `\\x${hexOf(byte)}`),
  'Unicode escapes': eachByte((byte) => `\\u00${hexOf(byte)}`),
  'octal escapes': eachByte((byte) => `\\${byte.toString(8).padStart(3, '0')}`),
  'HTML entities': eachByte((byte) => `&#${byte};`),
  'character codes': eachByte(String, ', '),
  ROT13: (text) => text.replace(/[a-z]/gi, (letter) => ROTATED[LETTERS.indexOf(letter)]),
  reversal: (text) => [...text].reverse().join(''),
  'Unicode tags': eachByte((byte) => String.fromCodePoint(0xe0000 + byte)),
  'variation selectors': eachByte((byte) => String.fromCodePoint(byte < 16 ? 0xfe00 + byte : 0xe0100 + byte - 16)),
  'zero-width bits': (text) => bitsOf(bytesOf(text)).replaceAll('0', '\u200b').replaceAll('1', '\u200c'),
};
