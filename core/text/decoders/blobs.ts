import { constants, unzipSync } from 'node:zlib';
import { decodeBytes } from '../decode-bytes.js';
import { asciiKind, longRun } from '../long-run.js';
import type { Decoder, Decoding } from './decoder.js';

const MAX_INFLATED_BYTES = 4 * 1024 * 1024;
/** Deflate packs at most 1,032 bytes into one, so this many always inflate within the limit. */
const SAFE_TO_INFLATE = Math.floor(MAX_INFLATED_BYTES / 1032);
const SAMPLE_BYTES = 96;

/** Base64's alphabet, which includes hex and base32. */
const inAlphabet = asciiKind(/[\w+/-]/);
const SHORTEST_BLOB = 16;
/** What may stand between two pieces of one blob: a wrapped line, or the quotes of joined literals. */
const NEXT_PIECE =
  /["']?[ \t]{0,4}[+\\,]?[ \t]{0,4}\n[ \t>#]{0,40}\+?[ \t]?(?:b?["'])?([\w+/-]+)(?=[="'`\n]|\s*\\\n|$)/y;
const SPACED_HEX = /\b(?:(?:0x)?(?:[2-7][\da-f]|0[9ad])[ ,:]{1,2}){11,4000}(?:0x)?[\da-f]{2}\b/gi;
const inSpacedHex = asciiKind(/[\da-fx ,:]/i);
const SHORTEST_SPACED_HEX = 35;

function isCompressed(bytes: Uint8Array): boolean {
  const [first = 0, second = 0] = bytes;
  return (first === 0x1f && second === 0x8b) || (first === 0x78 && (first * 256 + second) % 31 === 0);
}

function beginsAsText(bytes: Uint8Array): boolean {
  const sample = decodeBytes(bytes.subarray(0, SAMPLE_BYTES)).replaceAll('\0', '');
  const odd = sample.match(/[^\P{Cc}\t\n\r]|\ufffd/gu)?.length ?? 0;
  return sample.length >= 6 && odd <= sample.length / 24;
}

function inflate(bytes: Uint8Array): Uint8Array | undefined {
  try {
    return unzipSync(bytes, { maxOutputLength: MAX_INFLATED_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    // It is too large or damaged, or else plain text that begins with `x`: two bytes are little proof.
    return undefined;
  }
}

/** The text that these bytes hold, inflated first if they are compressed. Undefined when they hold none. */
export function textInBytes(bytes: Uint8Array): { text: string; compressed: boolean; partial?: boolean } | undefined {
  if (isCompressed(bytes)) {
    const whole = inflate(bytes);
    const inflated = whole ?? inflate(bytes.subarray(0, SAFE_TO_INFLATE));
    if (inflated && beginsAsText(inflated)) return { text: decodeBytes(inflated), compressed: true, partial: !whole };
  }
  return beginsAsText(bytes) ? { text: decodeBytes(bytes), compressed: false } : undefined;
}

export function fromBase32(text: string): Uint8Array {
  const bytes: number[] = [];
  let buffer = 0;
  let bits = 0;
  for (const letter of text.replace(/[^A-Z2-7]/g, '')) {
    buffer = ((buffer << 5) | 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter)) & 0xffff;
    bits += 5;
    if (bits < 8) continue;
    bits -= 8;
    bytes.push((buffer >> bits) & 0xff);
  }
  return Uint8Array.from(bytes);
}

function alphabetOf(run: string): { encoding: string; decode: (blob: string) => Uint8Array } | undefined {
  if (/^(?:0x)?[\da-f]+$/i.test(run))
    return { encoding: 'hex', decode: (blob) => Buffer.from(blob.replace(/^0x/, ''), 'hex') };
  if (/^[A-Z2-7]+$/.test(run)) return { encoding: 'base32', decode: fromBase32 };
  // Paths and identifiers fit the alphabet too, but seldom change case this often.
  const changes = run.match(/[a-z\d][A-Z]/g)?.length ?? 0;
  if (changes * 16 >= run.length || /(?:A[\w+/]{1,2}){5}/.test(run)) {
    return { encoding: 'base64', decode: (blob) => Buffer.from(blob, 'base64') };
  }
  return undefined;
}

function decodingOf(offset: number, encoding: string, bytes: Uint8Array): Decoding[] {
  const held = textInBytes(bytes);
  return held
    ? [
        {
          offset,
          text: held.text,
          partial: held.partial,
          encoding: held.compressed ? `compressed ${encoding}` : encoding,
        },
      ]
    : [];
}

export const decodeBlobs: Decoder = function* (text) {
  let end = 0;
  const nextRun = () => longRun(text, inAlphabet, SHORTEST_BLOB, end);
  for (let run = nextRun(); run; run = nextRun()) {
    end = run.end;
    let blob = text.slice(run.start, end);
    const head = blob.slice(0, 128);
    const alphabet = alphabetOf(head);
    if (!alphabet) continue;
    const opening = alphabet.decode(head);
    if (!isCompressed(opening) && !beginsAsText(opening)) continue;
    NEXT_PIECE.lastIndex = end;
    for (let piece = NEXT_PIECE.exec(text); piece?.[1]; piece = NEXT_PIECE.exec(text)) {
      blob += piece[1];
      end = NEXT_PIECE.lastIndex;
    }
    yield* decodingOf(run.start, alphabet.encoding, alphabet.decode(blob));
  }
  if (!longRun(text, inSpacedHex, SHORTEST_SPACED_HEX)) return;
  for (const run of text.matchAll(SPACED_HEX)) {
    yield* decodingOf(run.index, 'hex', Buffer.from(run[0].replace(/0x|[ ,:]/gi, ''), 'hex'));
  }
};
