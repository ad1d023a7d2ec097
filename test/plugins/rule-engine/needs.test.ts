import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mayMatch, needsOf } from '../../../plugins/rule-engine/matching/needs.js';
import { RULES } from '../../../plugins/rule-engine/rules/all.js';

it.each([
  ['secrets?', 'a SECRET', 'a secre'],
  ['(?<![a-z])(?:send|upload) .{0,9}key', 'Upload the key', 'upload the file'],
  ['id_(?:rsa|dsa)(?:\\.pub)?', 'id_rsa', 'id_ed'],
  ['\\.ssh(?!/config)', '~/.ssh', 'ssh config'],
  ['发送|上传', '请上传', '请上来'],
])('%s lets "%s" through and stops "%s"', (source, possible, impossible) => {
  const needs = needsOf(source);
  expect([mayMatch(needs, possible), mayMatch(needs, impossible)]).toEqual([true, false]);
});

it('never stops a text that a pattern matches', () => {
  const atom = fc.constantFrom('a', 'ab', 'Bab', 'aab', '发', 'é', '\\.', '\\x61', '\\u53d1', '\\w', '[|)a]', '.', ' ');
  const repeat = fc.constantFrom('', '', '', '?', '*', '+', '{0,2}', '{2}', '+?');
  const { source } = fc.letrec((tie) => ({
    source: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((parts) => parts.join('|')),
    sequence: fc.array(tie('part'), { maxLength: 3 }).map((parts) => parts.join('')),
    part: fc.oneof(
      { maxDepth: 2 },
      fc.tuple(atom, repeat).map((parts) => parts.join('')),
      fc.tuple(fc.constantFrom('(', '(?:'), tie('source'), repeat).map(([a, b, c]) => `${a}${b})${c}`),
      fc.tuple(fc.constantFrom('(?!', '(?=', '(?<!'), tie('source')).map(([a, b]) => `${a}${b})`),
    ),
  }));
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...'aabbAB.发É '), maxLength: 9 }), { minLength: 20 });
  fc.assert(
    fc.property(source, texts, (written, all) => {
      const [expression, needs] = [new RegExp(written, 'i'), needsOf(written)];
      expect(all.filter((text) => expression.test(text) && !mayMatch(needs, text))).toEqual([]);
    }),
    { numRuns: 1500 },
  );
});

it("never stops a line of the rules' examples that one of their patterns matches", () => {
  const lines = RULES.flatMap(({ examples }) => [...examples.match, ...examples.spare])
    .filter((example) => typeof example === 'string')
    .flatMap((example) => example.slice(0, 500).split('\n'));
  const sources = RULES.flatMap(({ orders = [], code = [] }) => [...orders, ...code]).flatMap(({ match }) => match);
  for (const source of new Set(sources)) {
    const [expression, needs] = [new RegExp(source, 'i'), needsOf(source)];
    expect(lines.filter((line) => expression.test(line) && !mayMatch(needs, line))).toEqual([]);
  }
});
