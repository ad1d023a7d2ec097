import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readBaseline, writeBaseline } from '../../config/baseline-file.js';
import { tempFolder } from '../support/temp-folder.js';

it('is written the same whatever order and line ends an editor gave it', async () => {
  const unread = ['a', 'b'].map((skill) => ({ skill, file: 'big', sha256: '0'.repeat(64), reason: 'Café' }));
  const textOf = (entries) => `${JSON.stringify({ version: 1, findings: [], unread: entries }, null, 2)}\n`;
  const shuffled = unread.toReversed().map((entry) => Object.fromEntries(Object.entries(entry).toReversed()));
  const file = join(tempFolder({ 'b.json': textOf(shuffled).replaceAll('\n', '\r') }), 'b.json');
  writeBaseline(file, await readBaseline(file));
  expect(readFileSync(file, 'utf8')).toBe(textOf(unread));
});
