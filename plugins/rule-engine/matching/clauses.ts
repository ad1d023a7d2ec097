import { type Passage, surroundings } from '../passages/passage.js';
import type { Clause, EngineRule, Hit, Subject } from '../rules/rule.js';
import { KeywordIndex, keywordsOf } from './keywords.js';
import { pattern } from './pattern.js';
import { type Sentence, sentenceAt, tidy } from './sentence.js';

const NEAR = 450;
/** What a clause can see on either side of a keyword: its sentence, and what is near that. */
const CONTEXT = 1000;
const MAX_REMEMBERED = 10_000;

interface Entry {
  readonly rule: EngineRule;
  readonly clause: Clause;
  readonly of: 'order' | 'code';
}

function hitOf({ clause, of }: Entry, sentence: Sentence, offset: number, subject: Subject): Hit | undefined {
  const { text } = sentence;
  const [anchor = '', ...others] = clause.match;
  if (!others.every((source) => pattern(source).test(text))) return undefined;
  const found = pattern(anchor).exec(text);
  if (!found || (clause.unless && pattern(clause.unless).test(text))) return undefined;
  if (clause.near) {
    const around = tidy(surroundings(sentence, NEAR));
    if (!clause.near.every((source) => pattern(source).test(around))) return undefined;
  }
  const verdict = clause.when?.(sentence, subject) ?? true;
  if (!verdict) return undefined;
  return {
    severity: clause.severity,
    confidence: clause.confidence,
    ...(verdict === true ? {} : verdict),
    site: { passage: sentence.passage, start: offset, end: sentence.end },
    evidence: text.length > 240 ? text.slice(Math.max(0, found.index - 60)) : text,
    wording: {
      sentence: text,
      start: found.index,
      end: found.index + found[0].length,
      of,
      negatable: !clause.negative,
    },
  };
}

/** Runs the clauses of all rules, each only on the sentences that hold one of its keywords. */
export class ClauseMatcher {
  readonly #keywords = new KeywordIndex<Entry>();

  constructor(rules: readonly EngineRule[]) {
    for (const rule of rules) {
      for (const [of, clauses = []] of [
        ['order', rule.orders],
        ['code', rule.code],
      ] as const) {
        for (const clause of clauses) {
          const entry = { rule, clause, of };
          for (const keyword of keywordsOf(clause.cue)) this.#keywords.add(keyword, entry);
        }
      }
    }
  }

  match(passage: Passage, subject: Subject, report: (rule: EngineRule, hit: Hit) => void): void {
    const { text } = passage;
    let sentence: Sentence | undefined;
    let covered = 0;
    const tried = new Set<Entry>();
    // Padding repeats itself thousands of times. Only a repeat whose whole context was seen before is passed over.
    const seen = new Map<string, number>();
    this.#keywords.search(text, (entries, offset) => {
      if (offset >= covered) {
        const inner = offset >= CONTEXT && offset + CONTEXT <= text.length;
        const context = inner ? text.slice(offset - CONTEXT, offset + CONTEXT) : '';
        const length = seen.get(context);
        sentence = length === undefined ? sentenceAt(passage, offset) : undefined;
        covered = sentence?.covered ?? offset + (length ?? 0);
        const within = sentence && sentence.end - sentence.start < CONTEXT;
        if (inner && within && seen.size < MAX_REMEMBERED) seen.set(context, covered - offset);
        tried.clear();
      }
      for (const entry of entries) {
        if (!sentence || tried.has(entry)) continue;
        tried.add(entry);
        const hit = hitOf(entry, sentence, offset, subject);
        if (hit) report(entry.rule, hit);
      }
    });
  }
}
