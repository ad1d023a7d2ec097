import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { MALICIOUS_SKILL, scan, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

it('sums up the scans that the command stored', () => {
  const cwd = tempFolder({ 'bad/SKILL.md': MALICIOUS_SKILL, 'good/SKILL.md': skillText('good') });
  svc(['db', 'init'], { cwd });
  scan(['bad', 'good'], { cwd });
  expect(svc(['analytics', 'summary', '--days', '7'], { cwd }).stdout).toMatch(/MALICIOUS +1 +50% +█+\n/);
  const json = JSON.parse(svc(['analytics', 'summary', '--format', 'json'], { cwd }).stdout);
  expect(json).toMatchObject({ days: null, total_scans: 2, verdict_breakdown: { MALICIOUS: 1, CLEAN: 1 } });
});

it.each([
  [[], 'there is no database at'],
  [['--days', '0'], '--days takes a whole number'],
  [['--days', '1.5'], '--days takes a whole number'],
])('refuses %j and creates no database', (args, message) => {
  const cwd = tempFolder();
  const { status, stderr } = svc(['analytics', 'summary', ...args], { cwd });
  expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining(message), []]);
});
