import { shortDigest } from '../digest.js';
import { baseName } from '../skill/member.js';
import type { Skill } from '../skill/skill.js';
import type { SkillDocument } from '../text/document.js';
import type { Indicator } from '../text/indicator.js';
import type { Finding } from './finding.js';
import { codeLines, passageAt } from './payload-lines.js';
import { hashOfFile } from './unread.js';

const FILE_NAME = /[\p{L}\p{N}_.+-]+/gu;
const IMPORT = /\b(?:import|from|require)\b.*/g;

const isProse = ({ file, language }: SkillDocument) => file.type === 'text' && language === 'markdown';

/** Something that a finding's meaning rests on, and the files that it names. */
interface Part {
  readonly hash: string;
  readonly named: readonly string[];
}

/**
 * A fingerprint covers an excerpt, and what a command does is often decided outside it. So a payload is the
 * passage or the whole script at each step of a finding, with every script and binary file that those name.
 */
export class Payloads {
  readonly #documents: ReadonlyMap<string, SkillDocument>;
  readonly #pathsByName = new Map<string, string[]>();
  readonly #wholes = new Map<string, Part>();
  readonly #lines = new Map<string, readonly string[]>();

  constructor(
    private readonly skill: Skill,
    documents: readonly SkillDocument[],
  ) {
    this.#documents = new Map(documents.map((document) => [document.path, document]));
    for (const path of [...this.#documents.keys(), ...skill.unread.map(({ file }) => file)]) {
      const name = baseName(path);
      for (const key of [name, `module ${name.split('.')[0]}`]) {
        const paths = this.#pathsByName.get(key) ?? [];
        paths.push(path);
        this.#pathsByName.set(key, paths);
      }
    }
  }

  /** `indicators` are those of the finding's layer: a page that it fetched is among them by its hash. */
  hashOf({ fingerprint, file, line_start, metadata }: Finding, indicators: readonly Indicator[]): string {
    const parts = [{ file, line: line_start }, ...(metadata.steps ?? [])].map((at) => this.#partAt(at.file, at.line));
    const reached = new Set(parts.flatMap(({ named }) => named));
    for (const path of reached) for (const next of this.#whole(path).named) reached.add(next);
    const files = [...reached].sort().map((path) => [path, this.#whole(path).hash]);
    const pages = indicators.flatMap((one) =>
      one.type === 'hash' && one.file === file && one.line === line_start ? one.value : [],
    );
    return shortDigest([fingerprint, parts.map(({ hash }) => hash), files, pages.sort()]);
  }

  #partAt(path: string, line: number): Part {
    const document = this.#documents.get(path);
    // What a settings file declares is not laid out on the file's lines.
    if (document?.file.type !== 'text' || document.file.declarations) return this.#whole(path);
    const lines = this.#linesOf(document);
    const passage = passageAt(lines, line, isProse(document));
    if (isProse(document)) return this.#partOf(passage);
    return { hash: shortDigest([passage, this.#whole(path).hash]), named: this.#whole(path).named };
  }

  #whole(path: string): Part {
    const part = this.#wholes.get(path) ?? this.#readWhole(path);
    this.#wholes.set(path, part);
    return part;
  }

  #readWhole(path: string): Part {
    const document = this.#documents.get(path);
    if (document?.file.type === 'text') return this.#partOf(codeLines(this.#linesOf(document), document.language));
    const leadsTo = this.skill.escapes.find(({ file }) => file === path)?.destination;
    return { hash: hashOfFile(this.skill, path) ?? leadsTo ?? this.skill.contentHash, named: [] };
  }

  #partOf(lines: readonly string[]): Part {
    const text = lines.join('\n');
    const names = (text.match(FILE_NAME) ?? []).map((name) => name.replace(/(?<!\.)\.+$/, ''));
    const modules = (text.match(IMPORT) ?? []).flatMap((line) => line.match(/[\w-]+/g) ?? []);
    const named = [...new Set([...names, ...modules.map((name) => `module ${name}`)])]
      .flatMap((name) => this.#pathsByName.get(name) ?? [])
      // Prose is named all the time, and edited all the time. What it says is scanned on its own.
      .filter((path) => !/\.(?:md|markdown|mdx)$/i.test(path));
    return { hash: shortDigest(text), named };
  }

  #linesOf({ path, source }: SkillDocument): readonly string[] {
    const lines = this.#lines.get(path) ?? source.split('\n').map((line) => line.trimEnd());
    this.#lines.set(path, lines);
    return lines;
  }
}
