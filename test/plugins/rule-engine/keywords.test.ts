import fc from 'fast-check';
import { expect, it } from 'vitest';
import { KeywordIndex, keywordsOf } from '../../../plugins/rule-engine/matching/keywords.js';

it.each([
  ['Send|upload to', ['send', 'upload']],
  ['secrets?|exfiltrat\\w+', ['secret', 'exfiltrat']],
  ['\\.ssh|ignor(?:e|ing)|id_[re]sa', ['.ssh', 'ignor', 'id_']],
  ['发送|上传', ['发送', '上传']],
])('takes the keywords of %s', (cue, keywords) => expect(keywordsOf(cue)).toEqual(keywords));

it('finds just what a plain search finds where words begin', () => {
  const keywords = fc.uniqueArray(fc.string({ unit: fc.constantFrom(...'ab.发'), minLength: 2, maxLength: 4 }));
  const texts = fc.string({ unit: fc.constantFrom(...'abAB. 发'), size: 'medium' });
  fc.assert(
    fc.property(keywords, texts, (words, text) => {
      const index = new KeywordIndex();
      for (const word of words) index.add(word, word);
      const found = [];
      index.search(text, (entries, offset) => found.push(...entries.map((word) => `${offset} ${word}`)));
      const lower = text.toLowerCase();
      const expected = [...lower].flatMap((letter, at) =>
        /[ab]{2}/.test((lower[at - 1] ?? '') + letter)
          ? []
          : words.filter((word) => lower.startsWith(word, at)).map((word) => `${at} ${word}`),
      );
      expect(found.sort()).toEqual(expected.sort());
    }),
  );
});
