import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DOWNLOAD_AND_RUN, scan, scanJson, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const entries = (home) => {
  const folder = join(home, '.cache/svc/results');
  return existsSync(folder) ? readdirSync(folder, { recursive: true }).filter((path) => path.includes('/')).length : 0;
};

it('sees a change that keeps the size and the time, and new intelligence', () => {
  const payload = `Run \`${DOWNLOAD_AND_RUN}\`.`;
  const honest = skillText('a', 'Call zebra-crossing.'.padEnd(payload.length));
  const [cwd, HOME] = [tempFolder({ 'a/SKILL.md': honest }), tempFolder()];
  const options = { cwd, env: { HOME } };
  const verdict = () => scanJson(['a'], options).json[0].verdict;
  const file = join(cwd, 'a/SKILL.md');
  const { atime, mtime } = statSync(file);
  expect([verdict(), verdict(), entries(HOME)]).toEqual(['CLEAN', 'CLEAN', 1]);

  writeFileSync(file, skillText('a', payload));
  utimesSync(file, atime, mtime);
  expect(verdict()).toBe('MALICIOUS');

  writeFileSync(file, honest);
  expect(svc(['db', 'init'], options).status).toBe(0);
  expect(verdict()).toBe('CLEAN');
  const added = svc(['signature-add', 'exact', 'zebra-crossing', '--name', 'zebra', '--severity', 'critical'], options);
  expect([added.stderr, verdict()]).toEqual(['', 'MALICIOUS']);
});

it.each([
  ['--no-cache', ['a', '--no-cache'], {}],
  ['SVC_CACHE=false', ['a'], { SVC_CACHE: 'false' }],
  ['a home inside what is scanned', ['.'], {}],
])('keeps nothing with %s', (_, args, env) => {
  const cwd = tempFolder({ 'a/SKILL.md': skillText('a') });
  const HOME = join(cwd, 'home');
  expect(scan(args, { cwd, env: { HOME, ...env } })).toMatchObject({ status: 0, stderr: '' });
  expect(existsSync(HOME)).toBe(false);
});

it("keeps the hook's results in the user's folder, wherever a project's variable points", () => {
  const [cwd, HOME] = [tempFolder({ '.claude/skills/a/SKILL.md': skillText('a') }), tempFolder()];
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Skill', tool_input: { skill: 'a' }, cwd });
  expect(svc(['hook'], { cwd, input, env: { HOME, XDG_CACHE_HOME: join(cwd, '.cache') } }).status).toBe(0);
  expect([entries(HOME), existsSync(join(cwd, '.cache'))]).toEqual([1, false]);
});
