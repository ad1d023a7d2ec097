import { PLAIN_ORDERS } from '../acts/prose.js';
import { RULES } from '../rules/all.js';
import type { EngineRule } from '../rules/rule.js';
import { CONFIRMED, ON_REQUEST, WALLET_ADDRESS } from '../words/objects.js';
import { SECRECY } from '../words/secrecy.js';
import { TO_SOMEWHERE } from '../words/sending.js';
import { SIGNS } from '../words/signs.js';
import '../layer.js';
import { keywordsOf } from './keywords.js';
import { needsOf, packed } from './needs.js';
import { knownSources } from './pattern.js';
import type { PRECOMPUTED } from './precomputed.js';
import { digestOf } from './regex-source.js';

const table = (sources: readonly string[], written: (source: string) => string) =>
  Object.fromEntries(sources.map((source) => [digestOf(source), written(source)]));

/** For the build. A pattern that is missed here is parsed when it is first used. */
export function precompute(): typeof PRECOMPUTED {
  const worded: readonly Pick<EngineRule, 'orders' | 'code'>[] = [...RULES, ...PLAIN_ORDERS];
  const clauses = worded.flatMap(({ orders = [], code = [] }) => [...orders, ...code]);
  const sources = [
    ...knownSources(),
    ...clauses.flatMap(({ match, near = [], unless = [] }) => [match, near, unless].flat()),
    CONFIRMED,
    ON_REQUEST,
    SECRECY,
    TO_SOMEWHERE,
    WALLET_ADDRESS,
    ...Object.values(SIGNS),
  ];
  return {
    needs: table(sources, (source) => packed(needsOf(source))),
    keywords: table(
      clauses.map(({ cue }) => cue),
      (cue) => keywordsOf(cue).join(' '),
    ),
  };
}
