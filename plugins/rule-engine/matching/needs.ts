/**
 * What a pattern needs of a text, worked out from its source: the three-letter pieces of its literal words. Looking those
 * up is far cheaper than running the pattern, and a pattern whose needs are never met is never compiled.
 */

/**
 * A group, laid out flat because it is consulted some millions of times in a large scan: minus the index of its end,
 * then its alternatives. An alternative is the index of its end, then its pieces and groups. It needs all of those.
 */
export type Needs = Int32Array;

const SLOTS = 1 << 15;
/** Letter case is folded, along with a few marks. Like any two pieces that share a slot, that only lets more through. */
const fold = (code: number) => code | 32;
const slotOf = (first: number, second: number, third: number) => (first * 6151 + second * 97 + third) & (SLOTS - 1);

function addPieces(word: string, needs: number[]): void {
  const code = (at: number) => fold(word.charCodeAt(at));
  if (word.length < 3) for (let at = 0; at < word.length; at++) needs.push(slotOf(0, 0, code(at)));
  for (let at = 2; at < word.length; at++) needs.push(slotOf(code(at - 2), code(at - 1), code(at)));
}

/** ASCII with no meaning in a pattern, and Chinese. Other alphabets have cases that `fold` does not know. */
const WORD = String.raw`[\w !"#%&',/:;<=>@\x60~\u4e00-\u9fff-]+|\\[!-/:-@[-^\x60{-~]`;
const REPEAT = String.raw`(?:[?*+]|\{\d+,?\d*\})\??`;
const OTHER = String.raw`\((?:\?(?:<?[=!]|:|<\w+>))?|\[(?:\\.|[^\]\\])*\]|\\(?:u\w{4}|x\w\w|c\w|k<\w+>|\d+|.)|.`;
const TOKEN = new RegExp(`(?:(${WORD})|${OTHER})(${REPEAT})?`, 'sy');
const LOOKAROUND = /^\(\?<?[=!]/;
const MAY_BE_ABSENT = /^(?:[?*]|\{0)/;

/** For a pattern with no flag but `i`. */
export function needsOf(source: string): Needs {
  const needs: number[] = [];
  TOKEN.lastIndex = 0;
  readGroup(source, needs);
  return Int32Array.from(needs);
}

/** Reads past the group's closing bracket, and gives the repeat that follows it. */
function readGroup(source: string, needs: number[]): string {
  const group = needs.push(0) - 1;
  let alternative = needs.push(0) - 1;
  for (let word = ''; ; ) {
    const found = TOKEN.exec(source);
    const token = found?.[0] ?? ')';
    const letters = found?.[1] ?? '';
    const repeat = found?.[2] ?? '';
    word += letters.startsWith('\\') ? letters.slice(1) : letters;
    if (letters && !repeat) continue;
    addPieces(letters && MAY_BE_ABSENT.test(repeat) ? word.slice(0, -1) : word, needs);
    word = '';
    if (token.startsWith('(')) {
      const start = needs.length;
      if (MAY_BE_ABSENT.test(readGroup(source, needs)) || LOOKAROUND.test(token)) needs.length = start;
    }
    needs[alternative] = needs.length;
    needs[group] = -needs.length;
    if (token.startsWith(')')) return repeat;
    if (token === '|') alternative = needs.push(0) - 1;
  }
}

/** A slot that holds `turn` has its piece in `current`. Counting turns saves clearing the slots for each text. */
const slots = new Uint8Array(SLOTS);
let turn = 0;
let current: string | undefined;

function take(text: string): void {
  if (turn === 255) slots.fill(0);
  turn = (turn % 255) + 1;
  current = text;
  const { length } = text;
  for (let at = 0, first = 0, second = 0; at < length; at++) {
    const third = fold(text.charCodeAt(at));
    slots[slotOf(0, 0, third)] = turn;
    slots[slotOf(first, second, third)] = turn;
    first = second;
    second = third;
  }
}

function isMet(needs: Needs, group: number): boolean {
  const groupEnd = -(needs[group] ?? 0);
  for (let at = group + 1; at < groupEnd; ) {
    const end = needs[at++] ?? 0;
    while (at < end) {
      const need = needs[at] ?? 0;
      if (need >= 0 ? slots[need] !== turn : !isMet(needs, at)) break;
      at = need >= 0 ? at + 1 : -need;
    }
    if (at === end) return true;
    at = end;
  }
  return false;
}

/** False only when the pattern cannot match. Patterns come in runs on one text, which is read once for them all. */
export function mayMatch(needs: Needs, text: string): boolean {
  if (text !== current) take(text);
  return isMet(needs, 0);
}
