import type { Rule } from '../../host/contracts/index.js';

/** A rule as it goes to the workers: checked, and plain data. */
export interface CustomRule {
  readonly rule: Rule;
  /** In RE2 syntax, as are those of `unless`. */
  readonly patterns: readonly string[];
  readonly unless: readonly string[];
  readonly files: readonly string[];
}

export type WrittenPattern = string | { readonly text: string } | { readonly regex: string };

export interface WrittenRule extends Omit<Rule, 'description' | 'confidence'> {
  readonly description?: string;
  readonly confidence?: number;
  readonly patterns: readonly WrittenPattern[];
  readonly unless?: readonly WrittenPattern[];
  readonly files?: readonly string[];
  readonly examples?: { readonly match?: readonly string[]; readonly no_match?: readonly string[] };
}

/** The way from a rule file's top, or from a rule, to one value. */
export type Field = readonly (string | number)[];

/** Stops the start. `problem` reads on from the field's name. */
export type Refuse = (field: Field, problem: string) => never;
