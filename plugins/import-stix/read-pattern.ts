import type { ImportedIndicator, IndicatorType } from '../../host/contracts/index.js';

export interface PatternReading {
  /** Any one of these makes the pattern match. */
  readonly values: readonly Pick<ImportedIndicator, 'type' | 'value'>[];
  /** Why each of its other alternatives cannot be looked for in a skill. */
  readonly unsupported: readonly string[];
  /** It says only how an address is reached or what it resolves to. */
  readonly detail?: boolean;
}

const STRING = String.raw`'(?:[^'\\]|\\['\\])*'`;
const OBJECT_PATH = String.raw`[\w-]+:(?:[\w.-]|${STRING}|\[[*\d]+\])+`;
const TOKEN = new RegExp(String.raw`\s*(${OBJECT_PATH}|[bht]?${STRING}|[\w.+-]+|[!<>=]+|\S)`, 'gy');
const MAX_DEPTH = 32;
const MAX_LENGTH = 1_000_000;
const CLOSERS: Readonly<Record<string, string>> = { '[': ']', '(': ')' };

const TYPES: readonly (readonly [RegExp, IndicatorType])[] = [
  [/^(?:ipv[46]-addr:|network-traffic:(?:dst|src)_ref\.)value$/, 'ip'],
  [/^(?:domain-name|hostname|x-opencti-hostname):value$/, 'domain'],
  [/^url:value$/, 'url'],
  [/^(?:file|artifact):hashes\.'?(?:md5|sha-?1|sha-?256)'?$/i, 'hash'],
  [/^(?:email-addr:|email-message:(?:from|sender)_ref\.)value$/, 'email'],
];
const DETAIL = /^(?:domain-name:resolves_to_refs|network-traffic:(?:(?:dst|src)_(?:port|ref\.type)|protocols))/;

const unsupported = (reason: string): PatternReading => ({ values: [], unsupported: [reason] });

/** One half of a conjunction matches more than the whole, so it is taken only where the rest adds nothing. */
function allOf(parts: readonly PatternReading[], oneObject: boolean): PatternReading {
  const [only, another] = parts.length === 1 ? parts : parts.filter(({ detail }) => !detail);
  if (only && !another) return only;
  const hashes = oneObject ? parts.flatMap(({ values }) => values.filter(({ type }) => type === 'hash')) : [];
  return hashes.length > 0 ? { values: hashes, unsupported: [] } : unsupported('several conditions at once');
}

class PatternReader {
  private at = 0;

  constructor(private readonly tokens: readonly string[]) {}

  read(): PatternReading {
    const reading = this.anyOf(0, false);
    if (this.at < this.tokens.length) this.fail();
    return reading;
  }

  private anyOf(depth: number, inBrackets: boolean): PatternReading {
    const alternatives: PatternReading[] = [];
    do {
      const parts = [this.term(depth, inBrackets)];
      while (this.take('AND') || this.take('FOLLOWEDBY')) parts.push(this.term(depth, inBrackets));
      alternatives.push(allOf(parts, inBrackets));
    } while (this.take('OR'));
    return {
      values: alternatives.flatMap((one) => one.values),
      unsupported: alternatives.flatMap((one) => one.unsupported),
      detail: alternatives.every((one) => one.detail),
    };
  }

  private term(depth: number, inBrackets: boolean): PatternReading {
    const opener = ['[', '('].find((one) => this.take(one));
    if (opener === undefined) return inBrackets ? this.comparison() : this.fail();
    if (depth === MAX_DEPTH) throw new SyntaxError('its pattern is nested too deeply');
    const inner = this.anyOf(depth + 1, inBrackets || opener === '[');
    if (!this.take(CLOSERS[opener])) this.fail();
    let qualifier: string | undefined;
    // Each is its keyword and two more tokens, but for START, which has three.
    while (/^(?:WITHIN|REPEATS|START)$/.test(this.tokens[this.at] ?? '')) {
      qualifier = this.next();
      this.at += qualifier === 'START' ? 3 : 2;
    }
    return qualifier ? unsupported(`the qualifier ${qualifier}`) : inner;
  }

  private comparison(): PatternReading {
    const exists = this.take('EXISTS');
    if (!/^[\w-]+:/.test(this.tokens[this.at] ?? '')) this.fail();
    const path = this.next();
    if (exists) return unsupported('the operator EXISTS');
    const operator = this.take('NOT') ? `NOT ${this.next()}` : this.next();
    const literals = this.literals();
    const type = TYPES.find(([paths]) => paths.test(path))?.[1];
    if (!type) return { ...unsupported(path), detail: DETAIL.test(path) };
    if (!['=', '==', 'IN'].includes(operator)) return unsupported(`the operator ${operator}`);
    if (!literals.every((literal) => /^'.*'$/s.test(literal))) return unsupported('a value that is not in quotes');
    const values = literals.map((literal) => ({ type, value: literal.slice(1, -1).replace(/\\(.)/g, '$1') }));
    return { values, unsupported: [] };
  }

  private literals(): string[] {
    if (!this.take('(')) return [this.next()];
    const literals = [this.next()];
    while (this.take(',')) literals.push(this.next());
    return this.take(')') ? literals : this.fail();
  }

  private take(token: string | undefined): boolean {
    const found = this.tokens[this.at]?.toUpperCase() === token;
    if (found) this.at++;
    return found;
  }

  private next(): string {
    return this.tokens[this.at++] ?? this.fail();
  }

  private fail(): never {
    throw new SyntaxError(`its pattern is malformed at ${this.tokens[this.at]?.slice(0, 40) ?? 'the end'}`);
  }
}

/** Throws a `SyntaxError` for what is not a STIX pattern. */
export function readPattern(pattern: string): PatternReading {
  if (pattern.length > MAX_LENGTH) throw new SyntaxError(`its pattern is longer than ${MAX_LENGTH} characters`);
  const tokens: string[] = [];
  for (const [, token = ''] of pattern.trim().matchAll(TOKEN)) {
    if (token === "'") throw new SyntaxError('its pattern has an unclosed string or a backslash that is not doubled');
    tokens.push(token);
  }
  return new PatternReader(tokens).read();
}
