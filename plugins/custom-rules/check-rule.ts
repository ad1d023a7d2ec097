import { RE2JS } from 're2js';
import { normalize } from '../../host/contracts/index.js';
import { printable, RULE_ID } from '../../host/contracts/internal.js';
import { actMatcher } from './act-matcher.js';
import { checkedActTests } from './check-acts.js';
import type { CustomRule, ExampleAct, Refuse, WrittenPattern, WrittenRule } from './custom-rule.js';
import { RuleMatcher, regexSource, searchable } from './matcher.js';
import { patternFault } from './pattern-fault.js';

const DEFAULT_CONFIDENCE = 0.9;

const oneLine = (text: string) => printable(text.trim().replace(/\s+/g, ' '));

/** Whole words in any letter case, with any white space between them. */
function phrasePattern(text: string): string {
  const phrase = normalize(text).trim();
  const edge = (character = '') => (/\w/.test(character) ? String.raw`\b` : '');
  const words = phrase.split(/\s+/).map((word) => RE2JS.quote(word));
  return `(?i)${edge(phrase[0])}${words.join(String.raw`\s+`)}${edge(phrase.at(-1))}`;
}

function sourceOf(written: WrittenPattern, refuse: (problem: string) => never): string {
  const pattern = typeof written === 'string' ? { text: written } : written;
  if (Object.keys(pattern).length !== 1) refuse('must have either text or regex');
  const source = 'text' in pattern ? phrasePattern(pattern.text) : regexSource(pattern.regex);
  const fault = patternFault(source);
  return fault === undefined ? source : refuse(fault);
}

function isMatched(custom: CustomRule, example: string | ExampleAct, refuse: (problem: string) => never): boolean {
  if (!custom.acts) {
    if (typeof example !== 'string') refuse('must be a text, as the rule has patterns');
    return !new RuleMatcher(custom).matches(searchable(normalize(example))).next().done;
  }
  if (typeof example === 'string') refuse('must be an act, such as {kind: sends, value: example.com}');
  const unsaid = { what: null, trigger: null, consent: null, pinned: null, from: 'code' } as const;
  return actMatcher(custom.acts)({ ...unsaid, ...example, value: example.value?.toString() ?? null });
}

function checkExamples(custom: CustomRule, examples: WrittenRule['examples'], refuse: Refuse): void {
  for (const [key, expected] of [
    ['match', true],
    ['no_match', false],
  ] as const) {
    for (const [index, example] of examples?.[key]?.entries() ?? []) {
      const matched = isMatched(custom, example, (problem) => refuse(['examples', key, index], problem));
      if (matched === expected) continue;
      refuse(['examples', key, index], `is ${matched ? '' : 'not '}matched by ${custom.rule.id}`);
    }
  }
}

/** A rule is about text or about acts, and each has its own excuses. */
function checkSubject({ patterns, unless, acts, except }: WrittenRule, refuse: Refuse): void {
  if (patterns && acts) refuse(['acts'], 'cannot stand beside patterns: write two rules');
  if (!patterns && !acts) refuse([], 'must have patterns or acts');
  if ((patterns ?? acts)?.length === 0) refuse([patterns ? 'patterns' : 'acts'], 'is empty');
  if (acts && unless) refuse(['unless'], 'goes with patterns: for acts, write except');
  if (patterns && except) refuse(['except'], 'goes with acts: for patterns, write unless');
}

/** Checks what a schema cannot, and fills in the defaults. */
export function checkedRule(written: WrittenRule, refuse: Refuse): CustomRule {
  const { id, title, description = title, remediation, severity, category, references, files = [] } = written;
  if (!RULE_ID.test(id)) refuse(['id'], 'must look like ACME-NET-001: your prefix, an area and three digits');
  if (id.startsWith('SVC-')) refuse(['id'], 'must have a prefix of your own: SVC is for the built-in rules');
  checkSubject(written, refuse);
  const blank = files.findIndex((glob) => /^!?[./\s]*$/.test(glob));
  if (blank !== -1) refuse(['files', blank], 'names no file');
  const sources = (key: 'patterns' | 'unless') =>
    (written[key] ?? []).map((pattern, index) => sourceOf(pattern, (problem) => refuse([key, index], problem)));

  const custom = {
    rule: {
      id,
      title: oneLine(title),
      description: oneLine(description),
      remediation: oneLine(remediation),
      severity,
      category,
      confidence: written.confidence ?? DEFAULT_CONFIDENCE,
      ...(references && { references: references.map(oneLine) }),
    },
    patterns: sources('patterns'),
    unless: sources('unless'),
    files,
    ...(written.acts && { acts: checkedActTests(written, refuse) }),
  };
  if (written.examples) checkExamples(custom, written.examples, refuse);
  return custom;
}
