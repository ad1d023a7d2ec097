import fc from 'fast-check';
import { expect, it } from 'vitest';
import { asciiKind, longRun } from '../../../core/text/long-run.js';

it('finds the run that a regular expression finds', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'aaab é'), maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 6 }), fc.nat(20), fc.nat(60), (text, length, from, limit) => {
      const to = Math.min(limit, text.length);
      const found = new RegExp(`[ab]{${length},}`).exec(text.slice(from, to));
      const expected = found ? { start: from + found.index, end: from + found.index + found[0].length } : undefined;
      expect(longRun(text, asciiKind(/[ab]/), length, from, to)).toEqual(expected);
    }),
    { numRuns: 2000 },
  );
});
