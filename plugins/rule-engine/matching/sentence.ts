import { lineAround } from '../../../host/contracts/index.js';
import type { Passage, Site } from '../passages/passage.js';

/** Patterns see one sentence or one line of code, cut to this reach, so their cost is linear in the file whatever they are. */
const REACH = 360;

const BREAK =
  /(?<!\b(?:e\.g|i\.e|etc|vs))[.!?]["')*]{0,2}\s(?=[^a-z]|[a-z]+ )|[。]|(?<=[\u4e00-\u9fff])[!?]|\n(?=\s{0,8}(?:[-*#]|\d+\.|[\w-]{1,30}:)\s|\s{0,8}\n)/g;

export interface Sentence extends Site {
  /** On one line, with no emphasis marks. */
  readonly text: string;
}

export function isProse({ language }: Passage): boolean {
  return language === 'markdown' || language === 'markup';
}

function bounds(passage: Passage, offset: number): { start: number; end: number } {
  const { text } = passage;
  if (!isProse(passage)) {
    const line = lineAround(text, offset, offset, REACH);
    const continued = /^(?:\n[^\n]{0,200}\\){0,6}\n[^\n]{0,200}/.exec(
      text[line.end - 1] === '\\' ? text.slice(line.end, line.end + 1500) : '',
    );
    return { start: line.start, end: line.end + (continued?.[0].length ?? 0) };
  }
  const from = Math.max(0, offset - REACH);
  const window = text.slice(from, offset + REACH);
  let start = from;
  for (const found of window.matchAll(BREAK)) {
    const end = from + found.index + found[0].length;
    if (end > offset) return { start, end };
    start = end;
  }
  return { start, end: from + window.length };
}

export function tidy(text: string): string {
  return text
    .replace(/\*{2,3}|(?<=\s|^)[*_]+(?=[a-z])|(?<=[a-z])[*_]+(?=\s|$)|\\(?=\n)/gi, '')
    .replace(/\s*\n[\s>]*|\s{2,}|\t/g, ' ')
    .trim();
}

/** The sentence, or the line of code, that holds this offset. */
export function sentenceAt(passage: Passage, offset: number): Sentence {
  const { start, end } = bounds(passage, offset);
  return { passage, start, end, text: tidy(passage.text.slice(start, end)) };
}

/** Whether the sentence reaches far enough past the offset that a keyword there needs no sentence of its own. */
export function covers(sentence: Sentence, offset: number): boolean {
  return offset < sentence.end && (offset < sentence.start + REACH * 1.25 || sentence.end - sentence.start < REACH * 2);
}
