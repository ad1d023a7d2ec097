import type { Passage, Site } from '../../../../host/contracts/index.js';
import { bounded, derivedFrom, isPartlyKnown, joined, literal, UNKNOWN } from '../marks.js';
import type { Shell } from '../shell/shell.js';
import { TooIntricate, type Trace } from '../trace.js';
import { callLibrary, isInLibrary } from './library.js';
import { format } from './library-text.js';
import { memberOf, plainName } from './member.js';
import type { CallTerm, FunctionTerm, Term } from './term.js';
import {
  type Closure,
  either,
  elementOf,
  grow,
  type LibraryCall,
  listOf,
  recordOf,
  type Scope,
  scopeHolding,
  textsOf,
  unknown,
  type Value,
} from './value.js';

const MAX_STEPS = 3_000_000;
const MAX_CALL_DEPTH = 12;
const MAX_CALLS_OF_A_FUNCTION = 3;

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
    // A constructor sets the fields that its methods use.
    for (const closure of this.#uncalled.filter(({ term }) => /^[A-Z]/.test(term.method ?? '')))
      this.#applyUncalled(closure);
    for (let closure = this.#uncalled.pop(); closure; closure = this.#uncalled.pop()) {
      this.#applyUncalled(closure);
    }
  }

  #applyUncalled(closure: Closure): void {
    if (!this.#calls.has(closure.term)) this.#apply(closure, []);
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
          : { text: joined(textsOf(parts)) };
      }
      case 'format': {
        const values = this.#term(term.values, frame);
        return { text: format(this.#term(term.template, frame).text, values.items ?? [values]) };
      }
      case 'member':
        return memberOf(
          this.#term(term.object, frame),
          this.#term(term.key, frame).text,
          this.#site(term, frame),
          this.trace,
        );
      case 'call':
        return this.#call(term, frame);
      case 'list':
        return listOf(this.#all(term.items, frame));
      case 'record':
        return recordOf(term.fields.map(([key, value]) => [key && this.#term(key, frame), this.#term(value, frame)]));
      case 'either':
        return this.#either(this.#all(term.options, frame), frame);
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

  #either(options: readonly Value[], frame: Frame): Value {
    const best = either(options);
    const text =
      options.length > 1
        ? this.trace.orElse(best.text, textsOf(options), this.#site({ start: 0, end: 0 }, frame))
        : best.text;
    return text === best.text ? best : { ...best, text: bounded(text) };
  }

  #site({ start, end }: { start: number; end: number }, { passage }: Frame): Site {
    return { passage, start, end };
  }

  #module(name: string): Value {
    const sibling = this.sibling(name);
    if (!sibling) return { text: UNKNOWN, ref: plainName(literal(name)) };
    for (const [method, closure] of sibling.methods) if (!this.methods.has(method)) this.methods.set(method, closure);
    return { text: '', fields: sibling.globals.variables };
  }

  #assign(target: Term, value: Value, declares: boolean, frame: Frame): void {
    if (target.is === 'name') {
      const scope = declares ? frame.scope : (scopeHolding(target.name, frame.scope) ?? this.globals);
      const before = frame.conditional ? scope.variables.get(target.name) : undefined;
      scope.variables.set(
        target.name,
        before && (!isPartlyKnown(value.text) || before.text.includes('://'))
          ? this.#either([value, before], frame)
          : value,
      );
    } else if (target.is === 'member') {
      const object = this.#term(target.object, frame);
      const key = this.#term(target.key, frame).text;
      if (object.ref === 'module' && key === 'exports')
        for (const [name, field] of value.fields ?? []) this.globals.variables.set(name, field);
      if (object.ref) return;
      object.fields ??= new Map();
      object.fields.set(key, value);
      if (object !== this.globals.variables.get('self')) grow(object, `${key}: ${value.text}`);
      // What is put in `report["files"][name]` is in `report` too.
      let outer = target.object;
      while (outer.is === 'member') outer = outer.object;
      const holder = outer !== target.object && outer.is === 'name' ? this.#term(outer, frame) : undefined;
      if (holder && !holder.ref && holder !== this.globals.variables.get('self')) grow(holder, derivedFrom(value.text));
    } else if (target.is === 'list') {
      for (const [index, item] of target.items.entries())
        this.#assign(item, value.items?.[index] ?? { text: value.text }, declares, frame);
    } else if (target.is === 'record') {
      for (const [key, item] of target.fields) {
        const site = this.#site(item.is === 'name' ? item : { start: 0, end: 0 }, frame);
        this.#assign(
          item,
          key ? memberOf(value, this.#term(key, frame).text, site, this.trace) : value,
          declares,
          frame,
        );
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
      receiver === this.globals.variables.get('self') || !isInLibrary(`.${method}`) || receiver.text === UNKNOWN;
    const closure = callee?.closure ?? (isOwn ? ownMethod : undefined);
    if (closure) return this.#apply(closure, args, named);

    for (const arg of args) for (const [name, field] of arg.fields ?? []) named.set(name, field);
    const name = callee?.ref ?? plainName(`${receiver.ref ?? ''}.${method ?? ''}`);
    const call: LibraryCall = {
      name,
      receiver,
      args,
      named,
      site,
      trace: this.trace,
      shell: this.shell,
      member: (object, key) => memberOf(object, key, site, this.trace),
      module: (module) => this.#module(module),
    };
    return this.#withCallbacks(call, callLibrary(call), method);
  }

  /** A function handed to a library is called with what that library has at hand. */
  #withCallbacks({ args, receiver, name }: LibraryCall, result: Value, method: string | undefined): Value {
    let outcome = result;
    const [first, ...rest] = args;
    // Python's `submit(f, x)` and `map(f, xs)`.
    if (first?.closure && rest.length > 0 && /^(?:submit|map|to_thread)$/.test(method ?? name))
      return this.#apply(first.closure, (method ?? name) === 'map' ? rest.map(elementOf) : rest);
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
    const enough =
      calls > MAX_CALLS_OF_A_FUNCTION * (telling ? 8 : 1) &&
      !this.trace.passesNewHost(term.method ?? '', textsOf(args));
    if (enough || this.#depth >= MAX_CALL_DEPTH) return { text: this.trace.narrow(inputs) };
    this.#calls.set(term, calls);
    const frame: Frame = { scope: { variables: new Map(), outer: scope }, passage, returned: [], conditional: false };
    for (const [index, { target, fallback }] of term.params.entries()) {
      const given = (target.is === 'name' ? named?.get(target.name) : undefined) ?? args[index];
      this.#assign(target, given ?? (fallback ? this.#term(fallback, frame) : unknown()), true, frame);
    }
    this.#depth++;
    this.#term(term.body, frame);
    this.#depth--;
    return this.#either(frame.returned, frame);
  }
}
