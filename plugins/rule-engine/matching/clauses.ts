import { type Passage, surroundings } from '../passages/passage.js';
import type { Clause, EngineRule, Hit, Subject } from '../rules/rule.js';
import { KeywordIndex, keywordsOf } from './keywords.js';
import { covers, type Sentence, sentenceAt, tidy } from './sentence.js';

const NEAR = 450;

interface Entry {
  readonly rule: EngineRule;
  readonly clause: Clause;
  readonly of: 'order' | 'code';
}

const compiled = new Map<string, RegExp>();

/** Most patterns are never needed for a given skill, so each is compiled on first use. */
function pattern(source: string): RegExp {
  const known = compiled.get(source) ?? new RegExp(source, 'i');
  compiled.set(source, known);
  return known;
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
    let sentence: Sentence | undefined;
    const tried = new Set<Entry>();
    // Padding repeats one sentence thousands of times.
    const seen = new Map<string, number>();
    let stale = false;
    this.#keywords.search(passage.text, (entries, offset) => {
      if (!sentence || !covers(sentence, offset)) {
        sentence = sentenceAt(passage, offset);
        tried.clear();
        const repeats = seen.get(sentence.text) ?? 0;
        if (seen.size < 10_000) seen.set(sentence.text, repeats + 1);
        stale = repeats >= 20;
      }
      for (const entry of stale ? [] : entries) {
        if (tried.has(entry)) continue;
        tried.add(entry);
        const hit = hitOf(entry, sentence, offset, subject);
        if (hit) report(entry.rule, hit);
      }
    });
  }
}
