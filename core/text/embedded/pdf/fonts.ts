import type { Budget } from '../budget.js';
import { type PdfObject, streamOf } from './objects.js';
import { pdfTokens } from './tokens.js';

/** Turns the codes in a shown string into letters. */
export type Font = (codes: string) => string;

const REFERENCE = /\/([^\s/<>[\]()]{1,60})\s{1,9}(\d{1,10})\s{1,9}\d{1,5}\s{1,9}R/g;
const MAX_CODE = 0xffff;
const MAX_LETTERS = 8;
/** What an entry of a map costs in memory. */
const ENTRY_SIZE = 8;

const codeOf = (bytes = '') => [...bytes.slice(0, 2)].reduce((code, byte) => code * 256 + byte.charCodeAt(0), 0);

function lettersOf(utf16 = '', step = 0): string {
  const units = (utf16.slice(0, 2 * MAX_LETTERS).match(/..?/gs) ?? []).map(codeOf);
  return String.fromCharCode(...units.slice(0, -1), (units.at(-1) ?? 0) + step);
}

/** A font that holds only the glyphs in use numbers them as it likes, and its ToUnicode map gives their letters. */
function fontFrom(map: string, width: number, budget: Budget): Font {
  const letters = new Map<number, string>();
  let section = '';
  let entry: string[] = [];
  let listed: number | undefined;
  for (const { kind, value } of pdfTokens(map)) {
    if (kind !== 'string') {
      listed = value === '[' ? codeOf(entry[0]) : undefined;
      if (value !== '[') entry = [];
      if (/^(?:begin|end)/.test(value)) section = value;
    } else if (listed !== undefined) {
      letters.set(listed++, lettersOf(value));
    } else if (entry.push(value) === 2 && section === 'beginbfchar') {
      letters.set(codeOf(entry[0]), lettersOf(value));
      entry = [];
    } else if (entry.length === 3 && section === 'beginbfrange') {
      const [low, high] = [codeOf(entry[0]), Math.min(MAX_CODE, codeOf(entry[1]))];
      for (let code = low; code <= high && budget.spend(ENTRY_SIZE); code++) {
        letters.set(code, lettersOf(value, code - low));
      }
      entry = [];
    }
  }
  const code = width === 2 ? /../gs : /./gs;
  return (codes) => codes.replace(code, (bytes) => letters.get(codeOf(bytes)) ?? bytes);
}

/** The fonts that have a map, by the names that pages know them by. Of two fonts with one name, the first is kept. */
export function fontsByName(objects: readonly PdfObject[], budget: Budget): Map<string, Font> {
  const byId = new Map(objects.map((object) => [object.id, object]));
  const fonts = new Map<number, Font>();
  for (const { id, names } of objects) {
    const map = byId.get(Number(/\/ToUnicode\s+(\d+)/.exec(names)?.[1]));
    if (map) fonts.set(id, fontFrom(streamOf(map, budget).toString('latin1'), /\/Type0\b/.test(names) ? 2 : 1, budget));
  }
  const named = new Map<string, Font>();
  for (const { names } of fonts.size > 0 ? objects : []) {
    for (const [, name = '', id] of names.matchAll(REFERENCE)) {
      const font = fonts.get(Number(id));
      if (font && !named.has(name)) named.set(name, font);
    }
  }
  return named;
}
