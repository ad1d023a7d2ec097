import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { REFERENCE_PAGES } from '../../scripts/reference/pages.mjs';

it.each(Object.entries(REFERENCE_PAGES))('%s says what the code says', async (path, generate) => {
  const text = await generate();
  expect(text, 'A flag lacks a description, or a name in VALUE_NAMES').not.toContain('undefined');
  expect(readFileSync(path, 'utf8'), `${path} is stale: run "npm run docs"`).toBe(text);
});
