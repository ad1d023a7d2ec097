import { bufferOf } from '../../skill/member.js';
import type { SkillFile } from '../../skill/skill.js';
import { decodeBytes } from '../decode-bytes.js';
import type { Language } from '../language.js';
import type { Span } from '../line-index.js';
import { normalize, unifyLineEnds } from '../normalize.js';
import { Budget } from './budget.js';
import { id3Text } from './id3.js';
import { imageText } from './image.js';
import { macroSources } from './macros.js';
import { notebookText } from './notebook.js';
import { isOfficePart, officeText } from './office.js';
import { pdfText } from './pdf/pdf.js';
import { hiddenParagraph, type Piece } from './piece.js';
import { isPythonBytecode, pythonStrings } from './python-bytecode.js';
import { asciiStrings, utf16Strings } from './strings.js';

/** The text that a file holds, where that is not simply its bytes. */
export interface EmbeddedText {
  readonly source: string;
  readonly normalized: string;
  readonly language: Language;
  /** Offsets are into `normalized`. */
  readonly hidden: readonly Span[];
  /** For each line of the text, the line of the file that it came from. */
  readonly lines: readonly number[];
  /** Some of the file may hold text that was not read. */
  readonly exhausted: boolean;
}

type Reading = readonly [Language, Iterable<Piece>];

function* asMetadata(fields: Iterable<string>): Generator<Piece> {
  for (const field of fields) if (field.trim()) yield hiddenParagraph(field);
}

function asCode(...groups: Iterable<string>[]): Reading {
  return ['code', [{ text: groups.flatMap((strings) => [...strings]).join('\n') }]];
}

function stringsIn(bytes: Buffer): string[] {
  const latin1 = bytes.toString('latin1');
  return asciiStrings(latin1).concat(utf16Strings(latin1));
}

function readingOf({ path, type, bytes: content }: SkillFile, budget: Budget): Reading | undefined {
  const bytes = bufferOf(content);
  switch (type) {
    case 'text': {
      if (isOfficePart(path)) return ['markdown', officeText(path, decodeBytes(bytes))];
      const cells = /\.ipynb$/i.test(path) ? notebookText(decodeBytes(bytes)) : undefined;
      return cells && ['markdown', cells];
    }
    case 'image':
      return ['markdown', asMetadata(imageText(bytes, budget))];
    case 'media':
      return ['markdown', asMetadata(id3Text(bytes))];
    case 'pdf':
      return ['markdown', pdfText(bytes, budget)];
    case 'bytecode':
      return asCode(isPythonBytecode(bytes) ? pythonStrings(bytes) : stringsIn(bytes));
    case 'executable':
    case 'binary':
      return asCode(stringsIn(bytes));
    case 'office':
      // The parts of a zipped one are files of their own.
      return bytes.toString('latin1', 0, 2) === 'PK' ? asCode() : asCode(macroSources(bytes, budget), stringsIn(bytes));
    case 'archive':
    case 'font':
      return asCode();
  }
}

/** Undefined for a text file that is read as it stands. */
export function embeddedText(file: SkillFile): EmbeddedText | undefined {
  const budget = new Budget(file.bytes.length);
  const [language, pieces] = readingOf(file, budget) ?? [];
  if (!language || !pieces) return undefined;
  const hidden: { start: number; end: number }[] = [];
  const lines: number[] = [];
  let [source, normalized, line, visibleEnd] = ['', '', 1, 0];
  for (const piece of pieces) {
    const text = unifyLineEnds(piece.text);
    const start = normalized.length;
    source += text;
    normalized += normalize(text);
    line = piece.line ?? line;
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines.push(line);
    const last = hidden.at(-1);
    if (!text.trim()) continue;
    if (!piece.hidden) visibleEnd = normalized.length;
    else if (last && last.end > visibleEnd) last.end = normalized.length;
    else hidden.push({ start, end: normalized.length });
  }
  return { source, normalized, language, hidden, lines: [...lines, line], exhausted: budget.exhausted };
}
