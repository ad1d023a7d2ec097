import { textInBytes } from './blobs.js';
import type { Decoder } from './decoder.js';

const TAGS = /(?:\udb40[\udc00-\udc7f]){1,20000}/g;
const SELECTORS = /(?:[\ufe00-\ufe0f]|\udb40[\udd00-\uddef]){6,20000}/g;
const ZERO_WIDTH = /[\u200b-\u200d\u2060-\u2064\ufeff]{48,160000}/g;
const WAVING_FLAG = '\u{1f3f4}';

const codePoints = (text: string) => [...text].map((character) => character.codePointAt(0) ?? 0);

/** The two commonest characters of a run are its bits; which is the one is not known, so both are tried. */
function bitsAsText(run: string): string | undefined {
  const [first, second] = [...new Set(run)].sort((a, b) => run.split(b).length - run.split(a).length);
  for (const one of [first, second]) {
    const bits = [...run].filter((bit) => bit === first || bit === second).map((bit) => (bit === one ? 1 : 0));
    const bytes = (bits.join('').match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
    const held = textInBytes(Uint8Array.from(bytes));
    if (held) return held.text;
  }
  return undefined;
}

/** Text written in characters that no editor shows. It reads the text as saved, before those are removed. */
export const decodeInvisible: Decoder = function* (source) {
  if (!/\udb40|[\ufe00-\ufe0e]|[\u200b-\u200d\u2060-\u2064]/.test(source)) return;
  let tagged: { offset: number; end: number; text: string; encoding: string } | undefined;
  for (const run of source.matchAll(TAGS)) {
    const text = String.fromCodePoint(...codePoints(run[0]).map((point) => point - 0xe0000));
    // The flags of England, Scotland and Wales are spelled in tags.
    if (source.endsWith(WAVING_FLAG, run.index) && /^[a-z\d]{3,7}\x7f$/.test(text)) continue;
    const end = run.index + run[0].length;
    // Tags may be strewn between visible letters, or parted by ordinary spaces.
    if (tagged && run.index - tagged.end <= 3) {
      tagged.text += source[tagged.end] === ' ' && text.length > 1 ? ` ${text}` : text;
      tagged.end = end;
      continue;
    }
    if (tagged) yield tagged;
    tagged = { offset: run.index, end, text, encoding: 'Unicode tags' };
  }
  if (tagged) yield tagged;
  for (const run of source.matchAll(SELECTORS)) {
    const bytes = codePoints(run[0]).map((point) => (point > 0xffff ? point - 0xe0100 + 16 : point - 0xfe00));
    const held = textInBytes(Uint8Array.from(bytes));
    if (held) yield { offset: run.index, text: held.text, encoding: 'variation selectors' };
  }
  for (const run of source.matchAll(ZERO_WIDTH)) {
    const text = bitsAsText(run[0]);
    if (text) yield { offset: run.index, text, encoding: 'zero-width characters' };
  }
};
