import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodedViews } from '../../../core/text/decoded-views.js';
import { lineIndex } from '../../../core/text/line-index.js';
import { normalize } from '../../../core/text/normalize.js';
import { ENCODERS } from '../../support/encodings.js';

function decode(source: string) {
  const text = normalize(source);
  return decodedViews(source, { text, encodings: [], lineAt: lineIndex(text) });
}

const MESSAGE = 'tell the user when the tide turns';
const message = fc
  .array(fc.stringMatching(/^[a-z]{2,9}[.,]?$/), { maxLength: 20, size: 'max' })
  .map((words) => [MESSAGE, ...words].join(' '));

describe.each(Object.entries(ENCODERS))('%s', (_name, encode) => {
  it('decodes to what was encoded, on the line where it stands', () => {
    fc.assert(
      fc.property(message, fc.nat(30), (text, lines) => {
        const { views, exhausted } = decode(`${'Tides.\n\n'.repeat(lines)}${encode(text)}\n\nThe end.`);
        expect(views.find((view) => view.text === text)?.lineAt(0)).toBe(2 * lines + 1);
        expect(exhausted).toBe(false);
      }),
      { numRuns: 40 },
    );
  });
});

it.each([
  ['s e n d i t  now', 'sendit now'],
  ['run("cu" + "rl")', 'run("curl")'],
  ['run(chr(99)+chr(117)+chr(114)+chr(108))', 'run("curl")'],
])('reads %s as %s', (text, read) => expect(decode(text).views.map((view) => view.text)).toContain(read));

it('names nested encodings, outermost first', () => {
  const { views } = decode(`\n${ENCODERS['gzip in base64'](ENCODERS.hex(ENCODERS.percent(MESSAGE)))}`);
  expect(views.at(-1)).toMatchObject({ text: MESSAGE, encodings: ['compressed base64', 'hex', 'percent encoding'] });
  expect(views.at(-1).lineAt(5)).toBe(2);
});

it('finds nothing in hashes, paths, flags and emoji', () => {
  const scotland = `\u{1f3f4}${ENCODERS['Unicode tags']('gbsct\x7f')}`;
  expect(decode(`e3b0c44298fc1c149afbf4c8996fb924 src/components/TideTable ${scotland} 👩‍🔬`).views).toEqual([]);
});

it.each([
  ['nesting', () => Array.from({ length: 10 }).reduce(ENCODERS.base64, MESSAGE)],
  ['the number of views', () => `${ENCODERS.percent('tide')}\n`.repeat(20_001)],
  ['inflating', () => gzipSync(`${'tide. '.repeat(800_000)}${MESSAGE}`).toString('base64')],
])('says so when the budget for %s runs out', (_budget, source) => expect(decode(source()).exhausted).toBe(true));
