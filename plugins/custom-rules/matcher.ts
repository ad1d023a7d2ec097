import { RE2JS } from 're2js';
import { allowingLost, LOST, requiredLiteral } from '../../host/contracts/internal.js';
import type { CustomRule } from './custom-rule.js';

export interface SearchableText {
  readonly text: string;
  readonly lower: string;
  /** Some of its bytes did not decode. */
  readonly damaged: boolean;
}

export interface RuleMatch {
  readonly offset: number;
  readonly found: string;
  /** The whole lines that the match stands on, so that a change to its command changes the fingerprint. */
  readonly lines: string;
  /** The same, less the start of a line so long that the match would be cut from the evidence. */
  readonly excerpt: string;
}

const MAX_LEAD = 80;
/** What ends a command: the next one, or a comment. */
const COMMAND_END = /(;|&&|\|\||(?<=\s)(?:#|\/\/)|<!--|\/\*)/;
/** The same in a pattern, where a mark may be escaped. */
const SPELLS_COMMAND_END = /[;#]|&&|\\\|\\\||\/\\?\/|<\\?!|\/\\\*/;

export const searchable = (text: string): SearchableText => ({
  text,
  lower: text.toLowerCase(),
  damaged: text.includes(LOST),
});

export const compilePattern = (source: string) => RE2JS.compile(source, RE2JS.MULTILINE);

/** A rule's `regex` in RE2 syntax. A block scalar ends in a line break that nobody means. */
export const regexSource = (written: string) => RE2JS.translateRegExp(written.replace(/\n$/, ''));

/** Most texts lack a pattern's literal, and then it is never compiled. */
class Pattern {
  readonly #literal: string;
  #regex?: RE2JS;
  #lenient?: Pattern;
  /** It asks for a comment or for several commands, as `# reviewed` does. */
  readonly spansCommands: boolean;

  constructor(private readonly source: string) {
    this.#literal = requiredLiteral(source);
    this.spansCommands = SPELLS_COMMAND_END.test(source);
  }

  get regex(): RE2JS {
    this.#regex ??= compilePattern(this.source);
    return this.#regex;
  }

  /** The form of this pattern that suits the text. */
  suiting({ damaged }: SearchableText): Pattern {
    if (!damaged) return this;
    this.#lenient ??= new Pattern(allowingLost(this.source));
    return this.#lenient;
  }

  isIn({ text, lower }: SearchableText): boolean {
    return lower.includes(this.#literal) && this.regex.test(text);
  }
}

export class RuleMatcher {
  readonly #patterns: readonly Pattern[];
  readonly #unless: readonly Pattern[];

  constructor({ patterns, unless }: CustomRule) {
    this.#patterns = patterns.map((source) => new Pattern(source));
    this.#unless = unless.map((source) => new Pattern(source));
  }

  /** At most one for each pattern and line. `step` is called before each search, and may throw to end them. */
  *matches(searched: SearchableText, step?: () => void): Generator<RuleMatch> {
    const { text } = searched;
    for (const pattern of this.#patterns.map((one) => one.suiting(searched))) {
      step?.();
      if (!pattern.isIn(searched)) continue;
      const matcher = pattern.regex.matcher(text);
      for (let from = 0; from < text.length && matcher.find(from); step?.()) {
        // White space at a match's ends may lie on other lines.
        const found = text.slice(matcher.start(), matcher.end());
        const offset = matcher.start() + Math.max(0, found.search(/\S/));
        const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
        const lineEnd = text.indexOf('\n', offset + found.trim().length);
        const end = lineEnd === -1 ? text.length : lineEnd;
        const lines = text.slice(start, end);
        if (!this.#excuses(pattern, lines))
          yield { offset, found, lines, excerpt: offset - start > MAX_LEAD ? text.slice(offset, end) : lines };
        from = end + 1;
      }
    }
  }

  /** An excuse in a comment, or in the command beside it, is one that any author could add. */
  #excuses(pattern: Pattern, lines: string): boolean {
    const excuses = (text: SearchableText, unless: Pattern) => unless.suiting(text).isIn(text);
    const whole = searchable(lines);
    const present = this.#unless.filter((unless) => excuses(whole, unless));
    if (present.length === 0) return false;
    if (present.some(({ spansCommands }) => spansCommands)) return true;
    const isExcused = (piece: string) => present.some((unless) => excuses(searchable(piece.trim()), unless));
    const rest = lines.split(COMMAND_END).filter((piece) => !isExcused(piece));
    // Together too, since a match may run over a command's end, or over a `;` in quotes.
    return ![...rest, rest.join('')].some((text) => pattern.isIn(searchable(text.trim())));
  }
}
