import { Composer, type CST, isScalar, Lexer, Parser, visit } from 'yaml';
import { isFields } from '../fields.js';

/** `name: 1.10` is a name, not a number. */
const KEPT_AS_WRITTEN = new Set<unknown>(['name', 'author', 'description', 'version']);
const MAX_DEPTH = 32;
const MAX_VALUES = 100_000;
const OPTIONS = { uniqueKeys: false, resolveKnownTags: false, stringKeys: true, logLevel: 'error' } as const;

/** Plain data, or undefined for anything invalid, cyclic, too deep or too large once its aliases are expanded. */
export function parseYaml(source: string): unknown {
  try {
    const [document, another] = new Composer(OPTIONS).compose(shallowTokens(source), true, source.length);
    if (document === undefined || another !== undefined || document.errors.length > 0) return undefined;
    visit(document, {
      Pair(_, { key, value }) {
        if (!isScalar(key) || !KEPT_AS_WRITTEN.has(key.value)) return;
        if (isScalar(value) && value.value !== null) value.value = value.source;
      },
    });
    return boundedCopy(document.toJS(), 0, { values: MAX_VALUES });
  } catch {
    return undefined;
  }
}

/** Depth is checked before the composer recurses: V8 aborts if it must compile a pattern on a full stack. */
function* shallowTokens(source: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw new SyntaxError(token.message);
      yield token;
    }
    if (parser.stack.length > MAX_DEPTH) throw new RangeError('The YAML is too deep');
  }
  yield* parser.end();
}

/** Merge keys are applied here, where the work is counted. */
function boundedCopy(value: unknown, depth: number, left: { values: number }): unknown {
  if (depth > MAX_DEPTH || --left.values < 0) throw new RangeError('The YAML expands too far');
  const copy = (inner: unknown) => boundedCopy(inner, depth + 1, left);
  if (Array.isArray(value)) return value.map(copy);
  if (!isFields(value)) return value;
  const { '<<': merged, ...own } = value;
  const inherited = [copy(merged)].flat().filter(isFields).reverse().flatMap(Object.entries);
  return Object.fromEntries([...inherited, ...Object.entries(own).map(([key, inner]) => [key, copy(inner)])]);
}
