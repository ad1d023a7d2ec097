import type { Passage, Site } from '../../../../host/contracts/index.js';
import { bounded, derivedFrom, joined, marksAmong, UNKNOWN } from '../marks.js';
import type { Shell } from '../shell/shell.js';
import type { Trace } from '../trace.js';
import type { FunctionTerm } from './term.js';

export interface Value {
  /** With marks. For a collection, its elements with spaces between them. It grows when the collection does. */
  text: string;
  /** The dotted name of a library or of something in one, whatever it was imported or copied as. */
  readonly ref?: string;
  items?: Value[];
  fields?: Map<string, Value>;
  readonly closure?: Closure;
  /** An open file or connection: what `write` and `send` on this value reach. */
  handle?: {
    readonly to: 'file' | 'web' | 'socket' | 'mail' | 'store';
    readonly target: string;
    readonly login?: string;
  };
}

export interface Scope {
  readonly variables: Map<string, Value>;
  readonly outer?: Scope;
}

export interface Closure {
  readonly term: FunctionTerm;
  readonly scope: Scope;
  readonly passage: Passage;
}

/** A call of something that the skill does not define. */
export interface LibraryCall {
  /** As `Value.ref`, or `.method` when the receiver has no name. */
  readonly name: string;
  readonly receiver: Value;
  readonly args: readonly Value[];
  /** Keyword arguments, and the fields of an options object. */
  readonly named: ReadonlyMap<string, Value>;
  readonly site: Site;
  readonly trace: Trace;
  readonly shell: Shell;
  member(object: Value, key: string): Value;
  module(name: string): Value;
}

/** Gives the call's result, or undefined when this is not the call that it describes after all. */
export type LibraryEntry = readonly [name: RegExp, effect: (call: LibraryCall) => Value | string | undefined];

const MAX_ITEMS = 512;
const KNOWN_AND_NOT_BLANK = /[^\s\udb80-\ue000]/;

export const unknown = (): Value => ({ text: UNKNOWN });

export function textsOf(values: Iterable<Value | undefined>): string[] {
  const texts: string[] = [];
  for (const value of values) if (value) texts.push(value.text);
  return texts;
}

export function listOf(items: readonly Value[]): Value {
  return { text: joined(textsOf(items), ' '), items: items.slice(0, MAX_ITEMS) };
}

export function recordOf(entries: readonly (readonly [Value | null, Value])[]): Value {
  const fields = new Map<string, Value>();
  for (const [key, value] of entries) {
    for (const [name, field] of key ? [[key.text, value] as const] : (value.fields ?? [])) fields.set(name, field);
  }
  return {
    text: joined(
      entries.map(([key, value]) => (key ? `${key.text}: ${value.text}` : value.text)),
      ' ',
    ),
    fields,
  };
}

export function grow(collection: Value, text: string): void {
  if (!collection.text.includes(text)) collection.text = bounded(`${collection.text} ${text}`);
}

/** Only the origins of everything that went into a call. */
export function inputsOf({ receiver, args, named }: LibraryCall): string {
  return derivedFrom(receiver.text, ...textsOf(args), ...textsOf(named.values()));
}

export function scopeHolding(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables.has(name) ? scope : scopeHolding(name, scope.outer);
}

export function elementOf(collection: Value): Value {
  const [only, ...others] = collection.items ?? [];
  return only && others.length === 0 ? only : { text: collection.text };
}

/** The option about which most is known, with the origins of them all. */
export function either(options: readonly Value[]): Value {
  const best =
    options.find(
      (option) => option.ref?.includes('.') || option.handle || option.closure || KNOWN_AND_NOT_BLANK.test(option.text),
    ) ?? options[0];
  if (!best) return unknown();
  const others = marksAmong(textsOf(options)).filter((mark) => !best.text.includes(mark));
  return others.length > 0 ? { ...best, text: bounded(others.join('') + best.text) } : best;
}
