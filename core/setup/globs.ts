import { picomatch } from '../lazy-libraries.js';

const MAGIC = /[*{]/;

/** The library takes longer to load than a skill to scan, so it is asked only about a name that has the plain parts. */
function testOf(glob: string): (name: string) => boolean {
  let parts: readonly string[] | undefined;
  let matches: ((name: string) => boolean) | undefined;
  return (name) => {
    if (glob === '*') return true;
    parts ??= glob.toLowerCase().split(/\{.*\}|\[.*\]|[*?]/);
    const folded = name.toLowerCase();
    if (!parts.every((part) => folded.includes(part))) return false;
    matches ??= picomatch()(glob, { dot: true, nonegate: true, noextglob: true, flags: 'is' });
    return matches(name);
  };
}

/**
 * Many globs as one tree, which is followed a name at a time, so that only the folders on their way are listed.
 * Letter case is ignored, as the file systems of macOS and Windows do.
 */
export class Globs<Value> {
  /** Of the globs that end here. */
  readonly values: Value[] = [];
  readonly #named = new Map<string, Globs<Value>>();
  readonly #patterns = new Map<string, { next: Globs<Value>; test: (name: string) => boolean }>();
  #deep?: Globs<Value>;

  /** `loops` after a `**`. */
  constructor(private readonly loops = false) {}

  add(names: readonly string[], value: Value): this {
    names.reduce((node: Globs<Value>, name) => node.#after(name), this).values.push(value);
    return this;
  }

  #after(name: string): Globs<Value> {
    if (name === '**') {
      this.#deep ??= new Globs(true);
      return this.#deep;
    }
    const known = this.#patterns.get(name)?.next ?? this.#named.get(name.toLowerCase());
    if (known) return known;
    const next = new Globs<Value>();
    if (MAGIC.test(name)) this.#patterns.set(name, { next, test: testOf(name) });
    else this.#named.set(name.toLowerCase(), next);
    return next;
  }

  get goesOn(): boolean {
    return this.loops || this.#deep !== undefined || this.#named.size + this.#patterns.size > 0;
  }

  /** Where the globs that spell out this name go on. */
  named(name: string): Globs<Value> | undefined {
    return this.#named.get(name.toLowerCase());
  }

  /** Where every glob that this name matches goes on. */
  step(name: string): Globs<Value>[] {
    const next = this.#deep?.step(name) ?? [];
    const named = this.named(name);
    if (named) next.push(named);
    if (this.loops) next.push(this);
    for (const pattern of this.#patterns.values()) if (pattern.test(name)) next.push(pattern.next);
    return next;
  }
}

export function stepAll<Value>(states: readonly Globs<Value>[], name: string): Globs<Value>[] {
  const [only] = states;
  return only && states.length === 1 ? only.step(name) : [...new Set(states.flatMap((state) => state.step(name)))];
}
