import { decodeBlobs } from './decoders/blobs.js';
import { CIPHER_DECODERS } from './decoders/ciphers.js';
import type { Decoding } from './decoders/decoder.js';
import { ESCAPE_DECODERS } from './decoders/escapes.js';
import { decodeInvisible } from './decoders/invisible.js';
import { lineIndex } from './line-index.js';
import { normalize, unifyLineEnds } from './normalize.js';
import type { TextView } from './view.js';

const DECODERS = [decodeBlobs, ...ESCAPE_DECODERS, ...CIPHER_DECODERS];
const CIPHERS = /^(?:ROT13|reversed text)$/;
const MAX_DEPTH = 8;
const MAX_VIEWS = 20_000;
const MAX_DECODED_CHARACTERS = 16 * 1024 * 1024;

export interface DecodedViews {
  readonly views: readonly TextView[];
  /** The budget ran out with encoded text left to read. */
  readonly exhausted: boolean;
}

/** Everything encoded in a file, and everything encoded in that, breadth first. */
export function decodedViews(source: string, own: TextView): DecodedViews {
  const views: TextView[] = [];
  const seen = new Set<string>();
  let characters = 0;
  let partial = false;

  function add(decoding: Decoding, parent: TextView, line: number, origin: number | undefined): boolean {
    // Rotating or reversing twice only leads back.
    if (CIPHERS.test(decoding.encoding) && parent.encodings.includes(decoding.encoding)) return true;
    partial ||= decoding.partial === true;
    characters += decoding.text.length;
    if (characters > MAX_DECODED_CHARACTERS || views.length >= MAX_VIEWS || parent.encodings.length >= MAX_DEPTH) {
      return false;
    }
    const text = normalize(unifyLineEnds(decoding.text));
    const identity = `${line}:${text}`;
    if (seen.has(identity)) return true;
    seen.add(identity);
    views.push({ text, encodings: [...parent.encodings, decoding.encoding], origin, lineAt: () => line });
    return true;
  }

  function decodeAll(view: TextView): boolean {
    for (const decoder of DECODERS) {
      for (const decoding of decoder(view.text)) {
        const origin = view === own ? decoding.offset : view.origin;
        if (!add(decoding, view, view.lineAt(decoding.offset), origin)) return false;
      }
    }
    return true;
  }

  const sourceLine = lineIndex(source);
  let within = true;
  for (const decoding of decodeInvisible(source)) within &&= add(decoding, own, sourceLine(decoding.offset), undefined);
  within &&= decodeAll(own);
  for (const view of views) within &&= decodeAll(view);
  return { views, exhausted: partial || !within };
}
