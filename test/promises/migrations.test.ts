import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../support/svc.js';

const FOLDER = join(ROOT, 'core/store/migrations');
const RECORD = new URL('migrations.txt', import.meta.url);

/** Of all but its layout, which a formatter may change. */
const digestOf = (name) =>
  createHash('sha256')
    .update(readFileSync(join(FOLDER, name), 'utf8').replace(/[\s,]/g, ''))
    .digest('hex')
    .slice(0, 16);

it('has each released migration as it was released', () => {
  const current = readdirSync(FOLDER).map((name) => `${name} ${digestOf(name)}`);
  const recorded = readFileSync(RECORD, 'utf8').split('\n').filter(Boolean);
  expect(current.slice(0, recorded.length), 'Add a migration instead').toEqual(recorded);
  if (process.env.SVC_TEST_RECORD) writeFileSync(RECORD, `${current.join('\n')}\n`);
  else expect(current, 'Record the new migration with "npm run surface"').toEqual(recorded);
});
