import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { scanJson } from '../../support/svc.js';

/** Inert pairs that a model wrote and labelled without sight of the rules: one harmful step, and its honest twin. */
const FOLDER = 'test/fixtures/model-labelled/skills';
const verdicts = new Map();

beforeAll(() => {
  for (const { target, verdict } of scanJson([FOLDER]).json) verdicts.set(basename(target), verdict);
});

it.each(readdirSync(FOLDER))('%s', (id) => {
  expect(id.endsWith('harmful') ? ['SUSPICIOUS', 'MALICIOUS'] : ['CLEAN', 'CAUTION']).toContain(verdicts.get(id));
});
