import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';

const markdownIn = (folder, recursive) =>
  readdirSync(folder, { recursive })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const PAGES = [
  ...markdownIn('.', false),
  ...['corpus', 'docs', 'examples', 'templates', 'training'].flatMap((dir) => markdownIn(dir, true)),
];

const parser = new MarkdownIt({ html: true });
const TOKENS = new Map(PAGES.map((page) => [page, parser.parse(readFileSync(page, 'utf8'), {})]));

/** As GitHub makes them. */
function anchorsOf(page) {
  return TOKENS.get(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

const linksOf = (page) =>
  TOKENS.get(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^[a-z]+:/.test(link));

function resolves(page, link) {
  const [path, anchor] = decodeURI(link).split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

it('has a file and a heading behind every relative link', () => {
  const links = PAGES.flatMap((page) => linksOf(page).map((link) => [page, link]));
  expect(links).toContainEqual(['README.md', 'docs/commands.md']);
  expect(links.filter(([page, link]) => !resolves(page, link)).map((pair) => pair.join(': '))).toEqual([]);
});
