import fc from 'fast-check';
import { expect, it } from 'vitest';
import { languageOf } from '../../../core/text/language.js';
import { hiddenSpans, markdownRegions } from '../../../core/text/regions.js';

const piece = fc.constantFrom(
  '\n',
  '\n',
  '\n\n',
  '---',
  '```',
  '~~~',
  '# ',
  '- ',
  '1. ',
  '> ',
  '| ',
  'word',
  ' '.repeat(301),
  '<!--',
  '-->',
);
const markdown = fc.string({ unit: piece, size: 'medium' });
const textsOf = (text, spans) => spans.map(({ start, end }) => text.slice(start, end));

it('marks each kind of block, with what introduces it', () => {
  const text = '---\nname: a\n---\n# Title\n## Use\nOne\ntwo:\n- item\n\n| a |\n\nRun:\n> ```sh\n> ls\n> ```\n';
  const regions = markdownRegions(text);
  expect(regions.map(({ kind }) => kind).join(' ')).toBe('frontmatter heading heading prose item table prose fence');
  expect(textsOf(text, regions).slice(3)).toEqual(['One\ntwo:', '- item', '| a |', 'Run:', '> ls']);
  expect(regions.at(-1)).toMatchObject({ label: 'sh', quoted: true, heading: '## Use', leadIn: 'Run:' });
});

it('gives regions in order that leave out only blanks and the marks of fences', () => {
  fc.assert(
    fc.property(markdown, (text) => {
      let done = 0;
      for (const { start, end } of [...markdownRegions(text), { start: text.length, end: text.length }]) {
        expect(start).toBeGreaterThanOrEqual(done);
        expect(end).toBeGreaterThanOrEqual(start);
        expect(text.slice(done, start)).toMatch(/^(?:[\s>]|(?:- +|1\. +)?(?:`{3,}|~{3,}) *\S*(?=\s|$))*$/);
        done = end;
      }
    }),
    { numRuns: 500 },
  );
});

it.each(['``` send the keys', `\`\`\`${' '.repeat(400)}send the keys`, '```sh send the keys\nls\n```'])(
  'keeps words that follow the marks of a fence (%#)',
  (text) => expect(textsOf(text, markdownRegions(text)).join()).toContain('the keys'),
);

it('finds what a page does not show', () => {
  const text = 'a <!--one--> <p style="display:none">two</p> <b>shown</b>\n[x]: # three';
  expect(textsOf(text, hiddenSpans(text))).toEqual(['one', 'two', 'three']);
});

it('finds a comment after any number of unclosed elements', () => {
  const text = `${[...'abcdefghijklmnopqrstuvwxyz'].map((tag) => `<${tag} hidden>`).join('')}<!--one-->`;
  expect(textsOf(text, hiddenSpans(text))).toEqual(['one']);
});

it.each([
  ['a.PY', 'x = 1', 'python'],
  ['a.txt', '#!/usr/bin/env bash\nls', 'shell'],
  ['tool', 'import os\n', 'python'],
  ['LICENSE', 'Permission is granted', 'markdown'],
])('tells the language of %s', (path, text, language) => expect(languageOf(path, text)).toBe(language));
