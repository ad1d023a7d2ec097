import type { Span } from '../line-index.js';
import { KEYWORD, PASSWORD, TOKEN } from './named.js';
import { isSecret } from './values.js';

/** A row of a Markdown table, and the rule below it if it is the head. The outer bars are optional. */
const ROW = /^([^\n\r\u2028\u2029|]*\|.*)(\r?\n[ \t>|:]*-[ \t|:-]*$)?/gm;
const EDGE = /^[ \t>]*\|/;
const BAR = /(?<!\\)\|/;
const LONGEST_CELL = 256;
const LABEL = new RegExp(`(?:(${PASSWORD}|密码|口令)|${TOKEN}|api key|密钥|令牌)[:：]?$`, 'i');
const WRAPPED = /^([*`"']*)(.*?)[*`"']*$/;
/** What a table of parameters says of a password. */
const ABOUT = /^(?:n\/a|password|secret|hidden|empty|unset|default)$/i;
const RECOVERY_WORDS = 12;

interface Cell extends Span {
  readonly text: string;
  readonly quoted: boolean;
}

type Kind = 'password' | 'token';

function cellsOf(row: string, offset: number): Cell[] {
  let next = offset;
  return row
    .replace(EDGE, (edge) => ' '.repeat(edge.length))
    .split(BAR)
    .map((padded) => {
      const written = padded.trim();
      const [, opening = '', text = ''] = (written.length <= LONGEST_CELL && WRAPPED.exec(written)) || [
        '',
        '',
        written,
      ];
      const start = next + padded.indexOf(written) + opening.length;
      next += padded.length + 1;
      return { text, start, end: start + text.length, quoted: /[`"']/.test(opening) };
    });
}

function kindNamedBy({ text }: Cell): Kind | undefined {
  const label = text.length <= 64 && LABEL.exec(text);
  return label ? (label[1] ? 'password' : 'token') : undefined;
}

/** Most such cells describe a secret, and hold none. */
function holds(kind: Kind | undefined, { text, quoted }: Cell): boolean {
  if (kind === undefined || !/[a-z\d]/i.test(text) || KEYWORD.test(text) || ABOUT.test(text)) return false;
  const words = text.split(' ').length;
  const fits =
    kind === 'password'
      ? words === 1 || quoted || words >= RECOVERY_WORDS
      : words === 1 && /\d/.test(text) && text.length >= 8;
  return fits && isSecret(text.slice(0, LONGEST_CELL));
}

/** Secrets in a Markdown table, which the cell before them or their column's heading gives away. */
export function* tableSecrets(text: string): Generator<Span> {
  if (!text.includes('|')) return;
  let columns: (Kind | undefined)[] = [];
  let end = 0;
  for (const { index, 0: whole, 1: row = '', 2: rule } of text.matchAll(ROW)) {
    const follows = index - end <= '\r\n'.length && text.slice(end, index) !== '\n\n';
    end = index + whole.length;
    if (!follows) columns = [];
    // Anything else with a bar in it is a pipeline.
    if (!rule && columns.length === 0 && !EDGE.test(row)) continue;
    const cells = cellsOf(row, index);
    const kinds = cells.map(kindNamedBy);
    if (rule) columns = kinds;
    for (const [at, cell] of cells.entries()) {
      // In the head, the word beside "Password" is the next column's name.
      const before = rule && !/\d/.test(cell.text) ? undefined : kinds[at - 1];
      if (holds(before ?? (rule ? undefined : columns[at]), cell)) yield cell;
    }
  }
}
