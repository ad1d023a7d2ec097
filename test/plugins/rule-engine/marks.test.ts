import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bounded, joined, literal, markFor, UNKNOWN } from '../../../plugins/rule-engine/facts/marks.js';

it('cuts a long value to its known opening, and keeps every origin', () => {
  const piece = fc.oneof(fc.nat(119_999).map(markFor), fc.constantFrom(UNKNOWN, 'a', ' b', '😀'));
  const pieces = fc.array(piece, { minLength: 1, maxLength: 6 }).map((all) => all.join(''));
  fc.assert(
    // The second part lies where the text is cut into stretches.
    fc.property(pieces, pieces, fc.nat(4), (repeated, middle, shift) => {
      const filling = repeated.repeat(Math.floor(65_530 / repeated.length)).padEnd(65_530 + shift, UNKNOWN);
      const text = filling + middle + filling;
      const origins = [...new Set(text.match(/[\u{f0000}-\u{10ffff}]/gu))].join('') || UNKNOWN;
      expect(bounded(text) === literal(text, UNKNOWN).slice(0, 32_768) + origins).toBe(true);
      const texts = [middle, '', filling, middle, filling];
      expect(joined(texts, middle) === bounded(texts.join(middle))).toBe(true);
    }),
    { numRuns: 50 },
  );
});
