import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lineAround, lineIndex } from '../../../core/text/line-index.js';
import { normalize, unifyLineEnds } from '../../../core/text/normalize.js';

const awkward = fc.constantFrom('\n', '\r', '\v', '\u0085', '\u2028', '\u200b', '\u0301', '\ud800', 'а', 'a', ' ');
const anyText = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 1 })), size: 'medium' });

it.each([
  ['cu\u200brl\u00ad', 'curl'],
  ['ｃｕｒｌ 𝐛𝐚𝐬𝐡', 'curl bash'],
  ['сurl Іgnоrе', 'curl Ignore'],
  ['ехес(code)', 'exec(code)'],
  ['“it’s” −x', '"it\'s" -x'],
  ['Запустите npm, а все остальное потом', 'Запустите npm, а все остальное потом'],
  ['发送文件', '发送文件'],
])('reads %s as %s', (text, read) => expect(normalize(text)).toBe(read));

it('adds and loses no line, and leaves nothing invisible', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(normalize(text).split('\n')).toHaveLength(text.split('\n').length);
      expect(normalize(text)).not.toMatch(/[^\P{Cc}\t\n]|[\p{Cf}\p{Co}]/u);
    }),
  );
});

it('unifies line ends, those of UTF-16 read as bytes too', () => {
  expect(unifyLineEnds('a\r\nb\rc\r\0\nd\n')).toBe('a\nb\nc\nd\n');
});

it('finds the line of any offset', () => {
  fc.assert(
    fc.property(anyText, fc.nat(), (text, place) => {
      const offset = place % (text.length + 1);
      const line = lineIndex(text)(offset);
      const { start, end } = lineAround(text, offset, offset, text.length);
      expect(line).toBe(text.slice(0, offset).split('\n').length);
      expect(text.slice(start, end)).toBe(text.split('\n')[line - 1]);
    }),
  );
});
