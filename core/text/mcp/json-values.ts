import { jsonc } from '../../lazy-libraries.js';

/** A string, an object or a list in a JSON text. */
export interface JsonValue {
  readonly parent: JsonValue | null;
  /** Null in a list, and at the top. */
  readonly key: string | null;
  readonly keyOffset: number;
  readonly offset: number;
  /** Of a string, unescaped. */
  readonly text?: string;
  /** Of an object, by key, or of a list, by place. Of two with one key it has the last, as clients do. */
  readonly members?: Map<string | number, JsonValue>;
}

/** Of jsonc-parser's `SyntaxKind`, which is a const enum and cannot be imported. */
const TOKEN = { openBrace: 1, closeBrace: 2, openBracket: 3, closeBracket: 4, colon: 6, string: 10, end: 17 } as const;

/**
 * Every value in order, up to the first thing between documents that is not JSON. It goes by tokens, because a parser
 * would lose one of two fields with the same name, and run out of stack in a schema that is nested to that end.
 */
export function jsonValues(json: string): JsonValue[] {
  const scanner = jsonc().createScanner(json, true);
  const values: JsonValue[] = [];
  let parent: JsonValue | null = null;
  let [key, keyOffset]: [string | null, number] = [null, 0];
  for (let token: number = scanner.scan(); token !== TOKEN.end; ) {
    const [kind, offset, text] = [token, scanner.getTokenOffset(), scanner.getTokenValue()];
    token = scanner.scan();
    const opens = kind === TOKEN.openBrace || kind === TOKEN.openBracket;
    if (!parent && !opens) break;
    if (kind === TOKEN.colon) continue;
    if (kind === TOKEN.string && token === TOKEN.colon) {
      [key, keyOffset] = [text, offset];
      continue;
    }
    if (opens || kind === TOKEN.string || key !== null) {
      const value: JsonValue = {
        parent,
        key,
        keyOffset,
        offset,
        text: kind === TOKEN.string ? text : undefined,
        members: opens ? new Map() : undefined,
      };
      parent?.members?.set(key ?? values.length, value);
      values.push(value);
      if (opens) parent = value;
    }
    if (kind === TOKEN.closeBrace || kind === TOKEN.closeBracket) parent = parent?.parent ?? null;
    key = null;
  }
  return values;
}

/** The member under the first of these keys that the object has. */
export function memberOf(value: JsonValue | null | undefined, ...keys: string[]): JsonValue | undefined {
  return keys.map((key) => value?.members?.get(key)).find((member) => member !== undefined);
}

export const itemsOf = (value: JsonValue | undefined): JsonValue[] => [...(value?.members?.values() ?? [])];
