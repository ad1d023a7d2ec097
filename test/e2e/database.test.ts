import { execFile } from 'node:child_process';
import { chmodSync, copyFileSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { ownServer } from '../support/server.js';
import { CLEAN_ENV, MAIN, OFFLINE, scan, scanJson, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const SKILLS = { 'a/SKILL.md': skillText('a', 'Open http://91.92.242.30/x'), 'b/SKILL.md': skillText('b') };

const USERS = join(CLEAN_ENV.HOME, '.local/share/svc/svc.db');
const modeOf = (path) => statSync(path).mode & 0o777;

function storedIds(cwd, name = USERS) {
  const sqlite = new Sqlite(resolve(cwd, name), { fileMustExist: true });
  const ids = sqlite.prepare('select scan_id from scans order by added').pluck().all();
  sqlite.close();
  return ids;
}

it('creates no database and loads no library for one when there is none', () => {
  const cwd = tempFolder(SKILLS);
  const loaded = (env) => scan(['b'], { cwd, env: { NODE_DEBUG: 'esm,module', ...env } }).stderr;
  expect(loaded({})).not.toContain('node_modules/better-sqlite3');
  expect([readdirSync(cwd), readdirSync(CLEAN_ENV.HOME)]).toEqual([['a', 'b'], ['.cache']]);
  expect(loaded({ SVC_DB_PATH: 'svc.db' })).toContain('node_modules/better-sqlite3');
});

it('stores scans and diffs after db init, with the same findings, then backs up and prunes them', () => {
  const cwd = tempFolder(SKILLS);
  const [without] = scanJson(['a'], { cwd }).json;
  expect(svc(['db', 'init'], { cwd }).status).toBe(0);
  const { json } = scanJson(['a', 'b'], { cwd });
  expect(json[0].findings).toEqual(without.findings);
  expect(json[0].findings.map(({ detector_layer }) => detector_layer)).toContain('threat_intel');
  const diff = JSON.parse(svc(['diff', 'a', 'b', ...OFFLINE, '--format', 'json'], { cwd }).stdout);
  const ids = [...json.map(({ scan_id }) => scan_id), diff.old_scan_id, diff.new_scan_id];
  expect(storedIds(cwd)).toEqual(ids);

  expect(svc(['db', 'backup', 'copy.db'], { cwd }).status).toBe(0);
  expect(svc(['db', 'prune', '--older-than', '1'], { cwd }).stdout).toContain('Deleted 0 scans');
  expect(svc(['db', 'prune', '--older-than=-1'], { cwd }).stderr).toContain('--older-than takes');
  expect(svc(['db', 'prune', '--older-than', '0'], { cwd }).stdout).toContain('Deleted 4 scans');
  expect(svc(['db', 'backup', 'copy.db'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching('exists'),
  });
  expect(svc(['db', 'init'], { cwd, env: { SVC_DB_PATH: 'copy.db' } }).status).toBe(0);
  expect(storedIds(cwd, 'copy.db')).toEqual(ids);
});

it.each([
  [{ 'svc.db': 'planted' }, '.'],
  [{ 'svc.db': 'planted' }, '-'],
  [{ elsewhere: 'planted', 'svc.db': { link: 'elsewhere' } }, 'b'],
])('never opens the untrusted %j to scan %s', (files, target) => {
  const cwd = tempFolder({ ...SKILLS, ...files });
  expect(scanJson([target], { cwd, input: 'Say hello.' }).stderr).toMatch(/Ignored .*svc\.db because .* not trusted/);
  expect(readFileSync(join(cwd, 'svc.db'), 'utf8')).toBe('planted');
});

const ADD = ['signature-add', 'exact', 'Say hello', '--severity', 'critical'];

it('brings what was added in one folder to a scan from another, to --installed and to the hook', () => {
  const cwd = tempFolder({ '.claude/skills/b/SKILL.md': skillText('b') });
  expect(svc(ADD, { cwd: tempFolder() }).status).toBe(0);
  const input = JSON.stringify({ hook_event_name: 'UserPromptExpansion', command_name: 'b' });
  expect([scan(['.'], { cwd }).status, scan(['--installed'], { cwd }).status]).toEqual([1, 1]);
  expect(svc(['hook'], { cwd, input }).stderr).toMatch(/it is (?:MALICIOUS|SUSPICIOUS)/);
  expect([modeOf(USERS), modeOf(dirname(USERS))]).toEqual([0o600, 0o700]);
});

it("keeps using a folder's own database, says when scans do not, and trusts that very file only", () => {
  const cwd = tempFolder(SKILLS);
  const file = join(cwd, 'svc.db');
  svc(['db', 'init'], { env: { SVC_DB_PATH: file } });
  chmodSync(file, 0o644);
  expect(svc(ADD, { cwd })).toMatchObject({ status: 0, stderr: expect.stringContaining(`Using ${file}`) });
  expect([modeOf(file), readdirSync(CLEAN_ENV.HOME)]).toEqual([0o600, []]);
  expect(scan(['b'], { cwd })).toMatchObject({ status: 0, stderr: expect.stringContaining('svc trust') });
  svc(['trust'], { cwd });
  for (const target of ['b', '.']) expect(scan([target], { cwd })).toMatchObject({ status: 1, stderr: '' });

  writeFileSync(`${file}-wal`, 'planted', { mode: 0o644 });
  expect(scan(['b'], { cwd }).stderr).toContain('not the one that you trusted');
  renameSync(`${file}-wal`, join(cwd, 'gone'));
  copyFileSync(file, `${file}.new`);
  renameSync(`${file}.new`, file);
  expect(scan(['b'], { cwd }).stderr).toContain('not the one that you trusted');
});

it('lets nobody else read a new database or its log', async () => {
  const file = join(tempFolder(), 'new/svc.db');
  await ownServer({ SVC_DB_PATH: file });
  expect([dirname(file), file, `${file}-wal`, `${file}-shm`].map(modeOf)).toEqual([0o700, 0o600, 0o600, 0o600]);
});

it('backs up no database that is not there', () => {
  const cwd = tempFolder();
  expect(svc(['db', 'backup', 'x'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching('no database'),
  });
  expect(readdirSync(cwd)).toEqual([]);
});

it('lets several processes create one database at once', async () => {
  const cwd = tempFolder(SKILLS);
  const options = { cwd, env: { ...CLEAN_ENV, SVC_DB_PATH: 'data/new.db' } };
  const run = () => promisify(execFile)(process.execPath, [MAIN, 'scan', 'b', ...OFFLINE], options);
  await Promise.all(Array.from({ length: 4 }, run));
  expect(storedIds(cwd, 'data/new.db')).toHaveLength(4);
});

it('explains the db commands', () => {
  expect(svc(['db', 'prune', '--help']).stdout).toContain('--older-than DAYS');
  expect(svc(['db'])).toMatchObject({ status: 2, stderr: expect.stringMatching('db init, db backup, db prune') });
});
