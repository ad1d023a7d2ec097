import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { CLEAN_ENV, MAIN, OFFLINE, scan, scanJson, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const SKILLS = { 'a/SKILL.md': skillText('a', 'Open http://91.92.242.30/x'), 'b/SKILL.md': skillText('b') };

function storedIds(cwd, name = 'svc.db') {
  const sqlite = new Sqlite(join(cwd, name), { fileMustExist: true });
  const ids = sqlite.prepare('select scan_id from scans order by added').pluck().all();
  sqlite.close();
  return ids;
}

it('creates no file and loads no database library when there is no database', () => {
  const cwd = tempFolder(SKILLS);
  const loaded = (env) => scan(['b'], { cwd, env: { NODE_DEBUG: 'esm,module', ...env } }).stderr;
  expect(loaded({})).not.toContain('node_modules/knex');
  expect(readdirSync(cwd)).toEqual(['a', 'b']);
  expect(loaded({ SVC_DB_PATH: 'svc.db' })).toContain('node_modules/knex');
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
  ['it lies inside what is being scanned', { 'svc.db': 'planted' }, '.'],
  ['standard input may come from its folder', { 'svc.db': 'planted' }, '-'],
  ['it is a link', { elsewhere: 'planted', 'svc.db': { link: 'elsewhere' } }, 'b'],
])('never opens an unnamed database when %s', (reason, files, target) => {
  const cwd = tempFolder({ ...SKILLS, ...files });
  expect(scanJson([target], { cwd, input: 'Say hello.' }).stderr).toContain(`Ignored svc.db because ${reason}`);
  expect(readFileSync(join(cwd, 'svc.db'), 'utf8')).toBe('planted');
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
