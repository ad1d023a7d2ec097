const bracketed = (inner: string) => String.raw`\\?[[({] ?(?:${inner}) ?\\?[\])}]`;

const DEFANGED_SCHEME = String.raw`h(?:xx|XX)p(?=s?\\?[[:])|HXXP(?=S?\\?[[:])`;
const DEFANGED_MARK = bracketed(String.raw`\.|dot|DOT|:\/\/|:|@|at|AT`);
/** JSON may write a slash this way. The address still works, so it is undone but is no defanging. */
const ESCAPED_SLASH = '\\/';
const DISGUISE = new RegExp(String.raw`${DEFANGED_SCHEME}|${DEFANGED_MARK}|\\\/`, 'g');

const SPELLED: Readonly<Record<string, string>> = { hxxp: 'http', dot: '.', at: '@' };

/** There are only so many disguises, and a hostile file can hold millions of each. */
const undone = new Map<string, string>();

function undo(disguise: string): string {
  const inner = disguise.replace(/[\\[\](){} ]/g, '').toLowerCase();
  const plain = SPELLED[inner] ?? inner;
  undone.set(disguise, plain);
  return plain;
}

export interface Refanged {
  readonly text: string;
  /** Where the character at this offset stood before. */
  sourceOffset(offset: number): number;
  defangedBetween(start: number, end: number): boolean;
}

/** Undoes `hxxp`, `[.]` and the other ways in which reports make an address harmless. */
export function refang(source: string): Refanged {
  const ends: number[] = [];
  const shifts: number[] = [];
  const defangings: number[] = [];
  let shift = 0;
  const text = source.replace(DISGUISE, (disguise: string, offset: number) => {
    const plain = undone.get(disguise) ?? undo(disguise);
    if (disguise !== ESCAPED_SLASH) defangings.push(offset - shift);
    ends.push(offset - shift + plain.length);
    shift += disguise.length - plain.length;
    shifts.push(shift);
    return plain;
  });
  return {
    text,
    sourceOffset: (offset) => offset + (shifts[countBelow(ends, offset + 1) - 1] ?? 0),
    defangedBetween: (start, end) => countBelow(defangings, end) > countBelow(defangings, start),
  };
}

function countBelow(ascending: readonly number[], limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
