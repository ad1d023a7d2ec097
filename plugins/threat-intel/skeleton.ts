import { normalize } from '../../host/contracts/index.js';

/** A text's letters and digits alone, with those that look alike made the same. */
export interface Skeleton {
  readonly letters: string;
  /** Where each letter stands in the text. */
  readonly offsets: Uint32Array;
}

const STANDS_FOR: Readonly<Record<string, string>> = { 0: 'o', 1: 'l', i: 'l', 3: 'e', 4: 'a', 5: 's', 7: 't' };
const DROPPED = 1;

/** By UTF-16 code unit, filled in as they are met. */
const folded = new Uint16Array(0x10000);

function fold(code: number): number {
  const character = String.fromCharCode(code);
  if (!/[\p{L}\p{N}]/u.test(character)) return DROPPED;
  // Beside a Latin letter, `normalize` folds look-alikes and takes off accents.
  const plain = normalize(`a${character.normalize('NFD')}`)
    .slice(1)
    .toLowerCase();
  return plain.length === 1 ? (STANDS_FOR[plain] ?? plain).charCodeAt(0) : code;
}

export function skeletonOf(lower: string): Skeleton {
  const codes = new Uint16Array(lower.length);
  const offsets = new Uint32Array(lower.length);
  let length = 0;
  for (let offset = 0; offset < lower.length; offset++) {
    const code = lower.charCodeAt(offset);
    const letter = folded[code] || fold(code);
    folded[code] = letter;
    if (letter === DROPPED) continue;
    codes[length] = letter;
    offsets[length++] = offset;
  }
  return {
    letters: Buffer.from(codes.buffer, 0, length * 2).toString('utf16le'),
    offsets: offsets.subarray(0, length),
  };
}
