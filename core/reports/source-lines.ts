import type { SkillFile } from '../skill/skill.js';
import { decodeBytes } from '../text/decode-bytes.js';
import { embeddedText } from '../text/embedded/embedded-text.js';
import { maskSecrets, printable } from '../text/evidence.js';
import { normalize, unifyLineEnds } from '../text/normalize.js';

/** A file's lines as a report may show them, numbered as the layers number them. */
export class SourceLines {
  /** Set when the text was found in a file, or is what it declares: the line of the file for each of its lines. */
  private readonly origins: readonly number[] | undefined;
  private readonly extracted: boolean;
  private readonly lines: readonly string[];
  private readonly path: string;
  private readonly shown = new Map<number, string>();
  private asSaved?: readonly string[];
  private asRead?: readonly string[];

  constructor(file: SkillFile) {
    const found = embeddedText(file);
    this.path = file.path;
    this.extracted = found !== undefined;
    this.origins = found?.lines ?? file.declarations?.map(({ line }) => line);
    this.lines = (found?.source ?? unifyLineEnds(decodeBytes(file.bytes))).replace(/\n$/, '').split('\n');
  }

  /** Null for text that was found in an image, a document or a program. */
  numberOf(index: number): number | null {
    return this.extracted ? null : (this.origins?.[index] ?? index + 1);
  }

  /** Where a line of the file is. Much extracted text may share one, and then only `sought` can tell. */
  indexOf(line: number, sought: string): number | undefined {
    const { origins, lines } = this;
    if (!origins) return lines[line - 1] === undefined ? undefined : line - 1;
    const first = origins.indexOf(line);
    if (first !== -1 && first === origins.lastIndexOf(line)) return first;
    const index = sought ? lines.findIndex((text, at) => origins[at] === line && text.includes(sought)) : -1;
    return index === -1 ? undefined : index;
  }

  at(index: number): string | undefined {
    const line = this.lines[index];
    if (line === undefined) return undefined;
    const shown = this.shown.get(index) ?? printable(this.masked(line, index).replace(/^\t+/, indentation));
    this.shown.set(index, shown);
    return shown;
  }

  /** The file is masked as a whole: what gives a secret away may be on a line that is not shown. */
  private masked(line: string, index: number): string {
    const mask = (lines: readonly string[]) => maskSecrets(lines.join('\n'), this.path).split('\n');
    this.asSaved ??= mask(this.lines);
    const asSaved = this.asSaved[index] ?? '';
    if (normalize(line) === line) return asSaved;
    // Invisible characters may split a secret, which is then recognised only without them.
    this.asRead ??= mask(this.lines.map((one) => normalize(one).replaceAll('\n', ' ')));
    const asRead = this.asRead[index] ?? '';
    return asRead === normalize(asSaved) ? asSaved : asRead;
  }
}

const indentation = (tabs: string) => '  '.repeat(tabs.length);
