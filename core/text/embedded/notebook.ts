import { lineIndex } from '../line-index.js';
import { markdownRegions } from '../regions.js';
import { hiddenParagraph, PARAGRAPH_BREAK, type Piece } from './piece.js';

interface Value extends Piece {
  /** Its cell's place in the notebook, or 0 outside the cells. */
  readonly cell: number;
  /** The field of the cell that it stands under. */
  readonly field: string;
}

/** The notebook, its list of cells, a cell. */
const CELL_DEPTH = 3;
/** Longer than any fence that a cell's own text is likely to hold. */
const FENCE = '~'.repeat(24);
const SHELL_LINE = /^[ \t]*(?:!|%(?=pip |conda |sx |system ))/;
const CELL_MAGIC = /^%%(?:script +)?(bash|sh|zsh|javascript|js|node|ruby|perl)\b/;

function isNotebook(json: string): boolean {
  try {
    return Array.isArray(JSON.parse(json).cells);
  } catch {
    return false;
  }
}

/** Every string of valid JSON, in order. A parsed tree would lose the lines, and one of two fields with the same name. */
function* valuesOf(json: string): Generator<Value> {
  const lineAt = lineIndex(json);
  const colon = /\s*:/y;
  let [depth, cells, opening, section, field] = [0, 0, -1, '', ''];
  for (const { 0: mark, index } of json.matchAll(/\\.|["{}[\]]/g)) {
    if (opening === -1) {
      if (mark === '"') opening = index;
      else if (mark === '}' || mark === ']') depth--;
      else if (++depth === CELL_DEPTH) cells++;
    } else if (mark === '"') {
      const text: string = JSON.parse(json.slice(opening, index + 1));
      colon.lastIndex = index + 1;
      const isKey = colon.test(json);
      if (isKey && depth === 1) [section, field] = [text, ''];
      if (isKey && depth === CELL_DEPTH && section === 'cells') field = text;
      if (!isKey || /\s/.test(text)) yield { text, line: lineAt(opening), cell: field ? cells : 0, field };
      opening = -1;
    }
  }
}

function fenced(label: string, pieces: readonly Piece[]): Piece[] {
  const line = pieces[0]?.line;
  return line ? [{ text: `${FENCE}${label}\n`, line }, ...pieces, { text: `\n${FENCE}${PARAGRAPH_BREAK}` }] : [];
}

function codeCell(source: readonly Piece[], language: string): Piece[] {
  const magic = CELL_MAGIC.exec(source[0]?.text ?? '')?.[1];
  const lines = source.flatMap(({ text, line }) => text.split(/(?<=\n)/).map((part) => ({ text: part, line })));
  if (magic) return fenced(magic, lines.with(0, { text: `# ${lines[0]?.text}`, line: lines[0]?.line }));
  const commands = lines.filter(({ text }) => SHELL_LINE.test(text));
  const statements = lines.filter(({ text }) => !SHELL_LINE.test(text));
  const shell = commands.map(({ text, line }) => ({ text: text.replace(SHELL_LINE, ''), line }));
  return fenced('sh', shell).concat(fenced(language, statements));
}

/** A fence that a cell leaves open would swallow the cells after it. */
function proseCell(source: readonly Piece[]): Piece[] {
  const unclosed = markdownRegions(`${source.map(({ text }) => text).join('')}\n.`).at(-1)?.kind === 'fence';
  const closed = unclosed ? source.map((piece) => ({ ...piece, text: piece.text.replace(/`{3}|~{3}/g, '') })) : source;
  return [...closed, { text: PARAGRAPH_BREAK }];
}

function cellText(values: readonly Value[], language: string): Piece[] {
  const under = (name: string) => values.filter(({ field }) => field === name);
  const isCode = under('cell_type').at(-1)?.text === 'code';
  const outputs = under('outputs').map(({ text, line }) => ({ text: text.replace(/\n?$/, '\n'), line }));
  const metadata = values.filter(({ field }) => !/^(?:source|cell_type|outputs)$/.test(field));
  return [
    ...(isCode ? codeCell(under('source'), language) : proseCell(under('source'))),
    ...fenced('json', outputs),
    ...proseCell(metadata.map(({ text, line }) => hiddenParagraph(text, line))),
  ];
}

/** A Jupyter notebook as Markdown with fenced code. Undefined when the text is not a notebook. */
export function notebookText(json: string): Piece[] | undefined {
  if (!isNotebook(json)) return undefined;
  const language = /"language":\s*"([\w-]{1,20})"/.exec(json.slice(json.lastIndexOf('"kernelspec"')))?.[1] ?? 'python';
  const cells = new Map<number, Value[]>();
  for (const value of valuesOf(json)) {
    const values = cells.get(value.cell) ?? [];
    cells.set(value.cell, values);
    values.push(value);
  }
  return [...cells.values()].flatMap((values) => cellText(values, language));
}
