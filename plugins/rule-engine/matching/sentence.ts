import { lineAround } from '../../../host/contracts/index.js';
import type { Passage, Site } from '../passages/passage.js';

/** Patterns see one sentence or one line of code, cut to this reach, so their cost is linear in the file whatever they are. */
const REACH = 360;
const MAX_SPACED_REACH = 20_000;
const WIDE_GAP = /[ \t]{24}/;

const BREAK =
  /(?<!\b(?:e\.g|i\.e|etc|vs))[.!?]["')*]{0,2}\s(?=[^a-z]|[a-z]+ )|[。]|(?<=[\u4e00-\u9fff])[!?]|\n(?=\s{0,8}(?:[-*#]|\d+\.|[\w-]{1,30}:)\s|\s{0,8}\n)/g;

export interface Sentence extends Site {
  /** On one line, with no emphasis marks. */
  readonly text: string;
  /** A keyword before this offset has enough of its sentence here, and needs none of its own. */
  readonly covered: number;
}

export function isProse({ language }: Passage): boolean {
  return language === 'markdown' || language === 'markup';
}

/** The offset at `REACH` characters in this direction. A run of blanks counts as one, so spacing cannot part words. */
function reach(text: string, offset: number, step: 1 | -1): number {
  const limit = Math.max(0, Math.min(text.length, offset + step * MAX_SPACED_REACH));
  const plain = Math.max(0, Math.min(text.length, offset + step * REACH));
  if (!WIDE_GAP.test(text.substring(offset, plain))) return plain;
  let at = offset;
  for (let left = REACH; left > 0 && at !== limit; at += step) {
    if (text.charCodeAt(at) > 32 || text.charCodeAt(at + step) > 32) left--;
  }
  return at;
}

function bounds(passage: Passage, offset: number): { start: number; end: number; cut: boolean } {
  const { text } = passage;
  const [from, to] = [reach(text, offset, -1), reach(text, offset, 1)];
  if (!isProse(passage)) {
    const line = {
      start: lineAround(text, offset, offset, offset - from).start,
      end: lineAround(text, offset, offset, to - offset).end,
    };
    const continued = /^(?:\n[^\n]{0,200}\\){0,6}\n[^\n]{0,200}/.exec(
      text[line.end - 1] === '\\' ? text.slice(line.end, line.end + 1500) : '',
    );
    return {
      start: line.start,
      end: line.end + (continued?.[0].length ?? 0),
      cut: line.end === to && to < text.length,
    };
  }
  const window = text.slice(from, to);
  let start = from;
  for (const found of window.matchAll(BREAK)) {
    const end = from + found.index + found[0].length;
    if (end > offset) return { start, end, cut: false };
    start = end;
  }
  return { start, end: to, cut: to < text.length };
}

export function tidy(text: string): string {
  return text
    .replace(/\*{2,3}|(?<=\s|^)[*_]+(?=[a-z])|(?<=[a-z])[*_]+(?=\s|$)|\\(?=\n)/gi, '')
    .replace(/\s*\n[\s>]*|\s{2,}|\t/g, ' ')
    .trim();
}

/** The sentence, or the line of code, that holds this offset. */
export function sentenceAt(passage: Passage, offset: number): Sentence {
  const { start, end, cut } = bounds(passage, offset);
  const covered = cut ? offset + (end - offset) / 4 : end;
  return { passage, start, end, covered, text: tidy(passage.text.slice(start, end)) };
}
