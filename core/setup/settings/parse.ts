import { parseEnv } from 'node:util';
import type { ValueNode } from '@humanwhocodes/momoa';
import type { AST } from 'toml-eslint-parser';
import { momoa, toml } from '../../lazy-libraries.js';
import type { SettingsLayout } from '../cataloger.js';
import type { Node } from './node.js';

function fromJson(node: ValueNode): Node {
  const { line } = node.loc.start;
  if (node.type === 'Array') return { line, items: node.elements.map(({ value }) => fromJson(value)) };
  if (node.type !== 'Object') return 'value' in node ? { line, value: node.value } : { line };
  const fields = node.members.map(
    ({ name, value }) => [name.type === 'String' ? name.value : name.name, fromJson(value)] as const,
  );
  return { line, fields };
}

/** TOML may add to a table from anywhere in the file. An index finds each again, however many a file has. */
class Tables {
  readonly #inside = new Map<Node, Map<string | number, Node>>();

  below(top: Node, keys: readonly (string | number)[], line: number): Node {
    return keys.reduce((node, key, index) => {
      const known = this.#inside.get(node) ?? new Map<string | number, Node>();
      this.#inside.set(node, known);
      const found = known.get(key);
      if (found) return found;
      const child: Node = typeof keys[index + 1] === 'number' ? { line, items: [] } : { line, fields: [] };
      known.set(key, child);
      if (typeof key === 'number') node.items?.push(child);
      else node.fields?.push([key, child]);
      return child;
    }, top);
  }

  fill(table: Node, body: readonly (AST.TOMLKeyValue | AST.TOMLTable)[]): Node {
    for (const item of body) {
      const { line } = item.loc.start;
      if (item.type === 'TOMLTable') this.fill(this.below(table, item.resolvedKey, line), item.body);
      else {
        const keys = item.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
        this.below(table, keys.slice(0, -1), line).fields?.push([keys.at(-1) ?? '', this.#valueOf(item.value)]);
      }
    }
    return table;
  }

  #valueOf(node: AST.TOMLContentNode): Node {
    const { start, end } = node.loc;
    if (node.type === 'TOMLInlineTable') return this.fill({ line: start.line, fields: [] }, node.body);
    if (node.type === 'TOMLArray') return { line: start.line, items: node.elements.map((one) => this.#valueOf(one)) };
    const value = node.value instanceof Date ? node.value.toISOString() : node.value;
    if (end.line === start.line) return { line: start.line, value };
    // A line break right after the opening quotes is no part of the value.
    const line = end.line - (String(value).split('\n').length - 1);
    return line < start.line ? { line: start.line, value } : { line, value, multiline: true };
  }
}

/** Its variables lie under `env`, as those of any other file do. */
function fromDotenv(text: string): Node {
  const names = text
    .split('\n')
    .map((row, index) => [/^\s*(?:export\s+)?([\w.-]+)/.exec(row)?.[1], index + 1] as const);
  const lines = new Map(names);
  const fields = Object.entries(parseEnv(text)).map(
    ([name, value]) => [name, { line: lines.get(name) ?? 1, value: String(value) }] as const,
  );
  return { line: 1, fields: [['env', { line: 1, fields }]] };
}

/** Throws the library's error, whose message may quote the file. */
export function parseSettings(text: string, format: SettingsLayout['format']): Node {
  if (format === 'dotenv') return fromDotenv(text);
  if (format === 'toml') {
    const [top] = toml().parseTOML(text, { tomlVersion: '1.1' }).body;
    return new Tables().fill({ line: 1, fields: [] }, top.body);
  }
  const mode = format === 'json' ? 'jsonc' : 'json5';
  return fromJson(momoa().parse(text, { mode, allowTrailingCommas: true }).body);
}

export function lineOfFault(error: unknown): number | undefined {
  const { line, lineNumber = line }: { line?: unknown; lineNumber?: unknown } = Object(error);
  return typeof lineNumber === 'number' ? lineNumber : undefined;
}
