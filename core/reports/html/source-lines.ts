import type { SkillFile } from '../../skill/skill.js';
import { decodeBytes } from '../../text/decode-bytes.js';
import { embeddedText } from '../../text/embedded/embedded-text.js';
import { maskSecrets, printable } from '../../text/evidence.js';
import { normalize, unifyLineEnds } from '../../text/normalize.js';

const KEY_EDGE = /-----(BEGIN|END) [A-Z ]{0,24}PRIVATE KEY/g;
/** A full row wherever it stands, or a short last one that is alone on its line but for quotes and the like. */
const KEY_ROW =
  /[A-Za-z0-9+/]{32}[A-Za-z0-9+/]*=*|(?<=^[\s"'>#]{0,40})[A-Za-z0-9+/]{1,31}=*(?=(?:\\n)?(?:[\s"',;+\\]{0,8}$|-----END))/g;
/** An RSA key of 8,192 bits has about 100. */
const MOST_KEY_ROWS = 200;

/** A file's lines as a report may show them, numbered as the layers number them. */
export class SourceLines {
  /** Set when the text was found in an image, a document or a program: the line of the file for each of its lines. */
  private readonly origins: readonly number[] | undefined;
  private readonly lines: readonly string[];
  private readonly masked = new Map<number, string>();

  constructor(file: SkillFile) {
    const found = embeddedText(file);
    this.origins = found?.lines;
    this.lines = (found?.source ?? unifyLineEnds(decodeBytes(file.bytes))).replace(/\n$/, '').split('\n');
  }

  get extracted(): boolean {
    return this.origins !== undefined;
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

  /** Masked as a whole, so that no cut can part a secret from what gives it away. */
  at(index: number): string | undefined {
    const line = this.lines[index];
    if (line === undefined) return undefined;
    const shown = this.masked.get(index) ?? printable(this.mask(line, index).replace(/^\t+/, indentation));
    this.masked.set(index, shown);
    return shown;
  }

  private mask(line: string, index: number): string {
    const inKey = this.isInKey(index);
    const mask = (text: string) => maskSecrets(inKey ? text.replace(KEY_ROW, '****') : text);
    const [asSaved, plain] = [mask(line), normalize(line)];
    if (plain === line) return asSaved;
    // Invisible characters may split a secret, which is then recognised only without them.
    const asRead = mask(plain);
    return asRead === normalize(asSaved) ? asSaved : asRead;
  }

  /** The header that makes a row a secret is on an earlier line, perhaps one that is not shown. */
  private isInKey(index: number): boolean {
    const above = this.lines.slice(Math.max(0, index - MOST_KEY_ROWS), index);
    const ends = above.map((line) => line.slice(-200).replaceAll('\0', '')).join('\n');
    return [...ends.matchAll(KEY_EDGE)].at(-1)?.[1] === 'BEGIN';
  }
}

const indentation = (tabs: string) => '  '.repeat(tabs.length);
