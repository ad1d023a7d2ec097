/** The little that matters of Python and of JavaScript, in one shape, so that one interpreter follows both. */
export type Term =
  | { readonly is: 'text'; readonly text: string; readonly escaped?: boolean }
  | { readonly is: 'name'; readonly name: string; readonly start: number; readonly end: number }
  | { readonly is: 'join'; readonly parts: readonly Term[] }
  | { readonly is: 'format'; readonly template: Term; readonly values: Term }
  | { readonly is: 'member'; readonly object: Term; readonly key: Term; readonly start: number; readonly end: number }
  | CallTerm
  | { readonly is: 'list'; readonly items: readonly Term[] }
  /** A field with no key is spread into the record. */
  | { readonly is: 'record'; readonly fields: readonly (readonly [Term | null, Term])[] }
  /** Any one of these: the arms of a condition, the sides of `or`. */
  | { readonly is: 'either'; readonly options: readonly Term[] }
  /** Something computed from these, in a way that is not followed. */
  | { readonly is: 'mixed'; readonly operands: readonly Term[] }
  | FunctionTerm
  | { readonly is: 'module'; readonly name: string }
  /** `target` is a name, a member, or a list or record of targets. */
  | { readonly is: 'assign'; readonly target: Term; readonly value: Term; readonly declares: boolean }
  /** One element of a collection. */
  | { readonly is: 'element'; readonly of: Term }
  | { readonly is: 'return'; readonly value: Term }
  /** Its value is that of its last term. A `conditional` block may not run at all. */
  | { readonly is: 'block'; readonly terms: readonly Term[]; readonly conditional?: boolean };

export interface CallTerm {
  readonly is: 'call';
  readonly callee: Term;
  readonly args: readonly Term[];
  readonly named: readonly (readonly [string, Term])[];
  readonly start: number;
  readonly end: number;
}

export interface FunctionTerm {
  readonly is: 'function';
  /** Set for a method, which is found by name whatever it is called on. */
  readonly method?: string;
  readonly params: readonly { readonly target: Term; readonly fallback?: Term }[];
  readonly body: Term;
}

export const NOTHING: Term = { is: 'mixed', operands: [] };

export const text = (value: string): Term => ({ is: 'text', text: value });
export const block = (terms: readonly Term[], conditional = false): Term => ({ is: 'block', terms, conditional });
export const declare = (target: Term, value: Term): Term => ({ is: 'assign', target, value, declares: true });
