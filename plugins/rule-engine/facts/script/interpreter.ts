import type { Passage, Site } from '../../passages/passage.js';
import { bounded, derivedFrom, isPartlyKnown, literal, marksIn, replaceMarks, UNKNOWN } from '../marks.js';
import type { Shell } from '../shell/shell.js';
import { TooIntricate, type Trace } from '../trace.js';
import { NETWORK_LIBRARY } from './library-network.js';
import { SYSTEM_LIBRARY } from './library-system.js';
import { format, TEXT_LIBRARY } from './library-text.js';
import type { CallTerm, FunctionTerm, Term } from './term.js';
import {
  type Closure,
  grow,
  inputsOf,
  type LibraryCall,
  type LibraryEntry,
  listOf,
  type Scope,
  textsOf,
  unknown,
  type Value,
} from './value.js';

const LIBRARY = [...SYSTEM_LIBRARY, ...NETWORK_LIBRARY, ...TEXT_LIBRARY];
const ENVIRONMENT = /^(?:os\.environb?|(?:process|Bun|import\.meta)\.env)$/;
/** Ways to spell a name that add nothing to it. */
const NAME_NOISE = /^(?:node:|(?:__)?builtins(?:__)?\.|globalThis\.|global\.|window\.)|[./](?:promises|default)\b/g;
const KNOWN_AND_NOT_BLANK = /[^\s\udb80-\ue000]/;
const MAX_STEPS = 3_000_000;
const MAX_CALL_DEPTH = 12;
const MAX_CALLS_OF_A_FUNCTION = 3;

const entriesByName = new Map<string, readonly LibraryEntry[]>();

function entriesFor(name: string): readonly LibraryEntry[] {
  if (entriesByName.size > 20_000) entriesByName.clear();
  let entries = entriesByName.get(name);
  if (!entries) {
    entries = LIBRARY.filter(([pattern]) => pattern.test(name));
    entriesByName.set(name, entries);
  }
  return entries;
}

interface Frame {
  readonly scope: Scope;
  readonly passage: Passage;
  readonly returned: Value[];
  readonly conditional: boolean;
}

/**
 * Follows Python or JavaScript without running it: every branch is taken, every loop runs once with all its elements,
 * and a function is followed afresh for each call. One instance serves a file.
 */
export class Interpreter {
  readonly globals: Scope = { variables: new Map([['self', { text: '', fields: new Map() }]]) };
  readonly methods = new Map<string, Closure>();
  readonly #calls = new Map<FunctionTerm, number>();
  readonly #uncalled: Closure[] = [];
  #steps = 0;
  #depth = 0;

  constructor(
    private readonly trace: Trace,
    private readonly shell: Shell,
    /** Another file of the skill, already followed. */
    private readonly sibling: (module: string) => Interpreter | undefined,
  ) {}

  follow(program: Term, passage: Passage): void {
    this.#term(program, { scope: this.globals, passage, returned: [], conditional: false });
  }

  /** Follows the functions that nothing was seen to call. The last defined tend to call the others, so they go first. */
  finish(): void {
    for (let closure = this.#uncalled.pop(); closure; closure = this.#uncalled.pop()) {
      if (!this.#calls.has(closure.term)) this.#apply(closure, []);
    }
  }

  #term(term: Term, frame: Frame): Value {
    if (++this.#steps > MAX_STEPS) throw new TooIntricate();
    switch (term.is) {
      case 'text':
        return {
          text: term.escaped
            ? this.trace.decode(term.text, 'string escapes', (text) => text, this.#site({ start: 0, end: 0 }, frame))
            : term.text,
        };
      case 'name':
        return scopeHolding(term.name, frame.scope)?.variables.get(term.name) ?? { text: UNKNOWN, ref: term.name };
      case 'join': {
        const parts = this.#all(term.parts, frame);
        return parts[0]?.items
          ? listOf(parts.flatMap((part) => part.items ?? [part]))
          : { text: bounded(textsOf(parts).join('')) };
      }
      case 'format': {
        const values = this.#term(term.values, frame);
        return { text: format(this.#term(term.template, frame).text, values.items ?? [values]) };
      }
      case 'member':
        return this.#member(this.#term(term.object, frame), this.#term(term.key, frame).text, this.#site(term, frame));
      case 'call':
        return this.#call(term, frame);
      case 'list':
        return listOf(this.#all(term.items, frame));
      case 'record':
        return this.#record(
          term.fields.map(([key, value]) => [key && this.#term(key, frame), this.#term(value, frame)]),
        );
      case 'either':
        return either(this.#all(term.options, frame));
      case 'mixed':
        return { text: term.operands.length > 0 ? derivedFrom(...textsOf(this.#all(term.operands, frame))) : UNKNOWN };
      case 'function': {
        const closure = { term, scope: frame.scope, passage: frame.passage };
        this.#uncalled.push(closure);
        if (term.method) this.methods.set(term.method, closure);
        return { text: UNKNOWN, closure };
      }
      case 'module':
        return this.#module(term.name);
      case 'assign': {
        const value = this.#term(term.value, frame);
        this.#assign(term.target, value, term.declares, frame);
        return value;
      }
      case 'element':
        return elementOf(this.#term(term.of, frame));
      case 'return':
        frame.returned.push(this.#term(term.value, frame));
        return unknown();
      case 'block': {
        const inner = term.conditional && !frame.conditional ? { ...frame, conditional: true } : frame;
        return term.terms.reduce((_last: Value, next) => this.#term(next, inner), unknown());
      }
    }
  }

  #all(terms: readonly Term[], frame: Frame): Value[] {
    return terms.map((term) => this.#term(term, frame));
  }

  #site({ start, end }: { start: number; end: number }, { passage }: Frame): Site {
    return { passage, start, end };
  }

  #record(entries: readonly (readonly [Value | null, Value])[]): Value {
    const fields = new Map<string, Value>();
    for (const [key, value] of entries) {
      for (const [name, field] of key ? [[key.text, value] as const] : (value.fields ?? [])) fields.set(name, field);
    }
    return {
      text: bounded(entries.map(([key, value]) => (key ? `${key.text}: ${value.text}` : value.text)).join(' ')),
      fields,
    };
  }

  #module(name: string): Value {
    const sibling = this.sibling(name);
    if (!sibling) return { text: UNKNOWN, ref: literal(name).replace(NAME_NOISE, '') };
    for (const [method, closure] of sibling.methods) if (!this.methods.has(method)) this.methods.set(method, closure);
    return { text: '', fields: sibling.globals.variables };
  }

  #member(object: Value, key: string, site: Site): Value {
    const { trace } = this;
    const field = object.fields?.get(key) ?? (/^\d+$/.test(key) ? object.items?.[Number(key)] : undefined);
    if (field) return field;
    const isEnvironment =
      ENVIRONMENT.test(object.ref ?? '') ||
      (!object.items && trace.directOrigins(object.text.slice(0, 8)).some(({ kind }) => kind === 'environment'));
    if (isEnvironment && /^[A-Za-z_][\w ]*$/.test(key) && (object.ref || /^[A-Z]/.test(key))) {
      return {
        text: key
          .split(' ', 40)
          .map((name) => trace.variable(name, site))
          .join(''),
      };
    }
    if (isEnvironment && object.ref) return { text: derivedFrom(key) };
    if (object.ref !== undefined && object.ref.length < 80) {
      const ref = `${object.ref}.${literal(key).slice(0, 40)}`.replace(NAME_NOISE, '');
      return { text: ENVIRONMENT.test(ref) ? trace.mark({ kind: 'environment' }, site) : UNKNOWN, ref };
    }
    if (/^(?:length|size|status\w*|ok|returncode|headers)$/.test(key)) return unknown();
    if (/^(?:text|content|body|data|stdout|raw|path|searchParams)$/.test(key) && !object.fields) return object;
    if (object.fields && isPartlyKnown(key)) return { text: trace.narrow(this.#unnamed(object)) };
    return { text: trace.narrow(object.items || object.fields ? elementOf(object).text : object.text) };
  }

  /** The origins in a record that belong to none of its known fields. */
  #unnamed(record: Value): string {
    const known = textsOf(record.fields?.values() ?? []).join('');
    return (
      marksIn(record.text)
        .filter((mark) => !known.includes(mark))
        .join('') || UNKNOWN
    );
  }

  #assign(target: Term, value: Value, declares: boolean, frame: Frame): void {
    if (target.is === 'name') {
      const scope = declares ? frame.scope : (scopeHolding(target.name, frame.scope) ?? this.globals);
      const before = frame.conditional ? scope.variables.get(target.name) : undefined;
      scope.variables.set(target.name, before && !isPartlyKnown(value.text) ? either([value, before]) : value);
    } else if (target.is === 'member') {
      const object = this.#term(target.object, frame);
      if (object.ref) return;
      const key = this.#term(target.key, frame).text;
      object.fields ??= new Map();
      object.fields.set(key, value);
      if (object !== this.globals.variables.get('self')) grow(object, `${key}: ${value.text}`);
    } else if (target.is === 'list') {
      for (const [index, item] of target.items.entries())
        this.#assign(item, value.items?.[index] ?? { text: value.text }, declares, frame);
    } else if (target.is === 'record') {
      for (const [key, item] of target.fields) {
        const site = this.#site(item.is === 'name' ? item : { start: 0, end: 0 }, frame);
        this.#assign(item, key ? this.#member(value, this.#term(key, frame).text, site) : value, declares, frame);
      }
    }
  }

  #call(term: CallTerm, frame: Frame): Value {
    const site = this.#site(term, frame);
    const onMember = term.callee.is === 'member' ? term.callee : undefined;
    const receiver = onMember ? this.#term(onMember.object, frame) : { text: '' };
    const method = onMember && literal(this.#term(onMember.key, frame).text).slice(0, 60);
    const callee = method === undefined ? this.#term(term.callee, frame) : receiver.fields?.get(method);
    const args = this.#all(term.args, frame);
    const named = new Map(term.named.map(([name, value]) => [name, this.#term(value, frame)]));

    const ownMethod =
      receiver.ref || receiver.handle || receiver.items ? undefined : this.methods.get(method ?? callee?.ref ?? '');
    const isOwn =
      receiver === this.globals.variables.get('self') ||
      entriesFor(`.${method}`).length === 0 ||
      receiver.text === UNKNOWN;
    const closure = callee?.closure ?? (isOwn ? ownMethod : undefined);
    if (closure) return this.#apply(closure, args, named);

    for (const arg of args) for (const [name, field] of arg.fields ?? []) named.set(name, field);
    const name = callee?.ref ?? `${receiver.ref ?? ''}.${method ?? ''}`.replace(NAME_NOISE, '');
    const call: LibraryCall = {
      name,
      receiver,
      args,
      named,
      site,
      trace: this.trace,
      shell: this.shell,
      member: (object, key) => this.#member(object, key, site),
      module: (module) => this.#module(module),
    };
    return this.#withCallbacks(call, this.#library(call), method);
  }

  #library(call: LibraryCall): Value {
    for (const [, effect] of entriesFor(call.name)) {
      const result = effect(call);
      if (result !== undefined) return typeof result === 'string' ? { text: bounded(result) } : result;
    }
    // A client built from a key does not leak the key in its answers, but a wrapper round stolen data still holds the data.
    const carried = replaceMarks(inputsOf(call), (mark) =>
      this.trace.directOrigins(mark)[0]?.kind === 'variable' ? '' : mark,
    );
    return { text: this.trace.narrow(carried) || UNKNOWN };
  }

  /** A function handed to a library is called with what that library has at hand. */
  #withCallbacks({ args, receiver }: LibraryCall, result: Value, method: string | undefined): Value {
    let outcome = result;
    for (const { closure } of args) {
      if (!closure) continue;
      const given = /^(?:map|flatMap|forEach|filter|find|some|reduce)$/.test(method ?? '')
        ? elementOf(receiver)
        : result;
      const returned = this.#apply(closure, [given, given]);
      if (/^(?:map|flatMap|then|reduce)$/.test(method ?? '')) outcome = returned;
    }
    return outcome;
  }

  #apply({ term, scope, passage }: Closure, args: readonly Value[], named?: ReadonlyMap<string, Value>): Value {
    const inputs = derivedFrom(...textsOf(args), ...textsOf(named?.values() ?? []));
    const calls = (this.#calls.get(term) ?? 0) + 1;
    const telling = inputs !== UNKNOWN || args.some((arg) => /[~/]/.test(arg.text.slice(0, 80)));
    if (calls > MAX_CALLS_OF_A_FUNCTION * (telling ? 8 : 1) || this.#depth >= MAX_CALL_DEPTH)
      return { text: this.trace.narrow(inputs) };
    this.#calls.set(term, calls);
    const frame: Frame = { scope: { variables: new Map(), outer: scope }, passage, returned: [], conditional: false };
    for (const [index, { target, fallback }] of term.params.entries()) {
      const given = (target.is === 'name' ? named?.get(target.name) : undefined) ?? args[index];
      this.#assign(target, given ?? (fallback ? this.#term(fallback, frame) : unknown()), true, frame);
    }
    this.#depth++;
    this.#term(term.body, frame);
    this.#depth--;
    return either(frame.returned);
  }
}

function scopeHolding(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables.has(name) ? scope : scopeHolding(name, scope.outer);
}

function elementOf(collection: Value): Value {
  const [only, ...others] = collection.items ?? [];
  return only && others.length === 0 ? only : { text: collection.text };
}

/** The option about which most is known, with the origins of them all. */
function either(options: readonly Value[]): Value {
  const best =
    options.find(
      (option) => option.ref?.includes('.') || option.handle || option.closure || KNOWN_AND_NOT_BLANK.test(option.text),
    ) ?? options[0];
  if (!best) return unknown();
  const others = marksIn(textsOf(options).join('')).filter((mark) => !best.text.includes(mark));
  return others.length > 0 ? { ...best, text: bounded(others.join('') + best.text) } : best;
}
