import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { fixturePlugin } from '../support/host.js';
import { tempFolder } from '../support/temp-folder.js';

const skill = (name) => `---\nname: ${name}\ndescription: A test\n---\nSee https://docs.example/a\n`;

function scan(files, flags, env = {}) {
  const cwd = tempFolder(files);
  const command = [resolve('dist/host/cli/main.js'), 'scan', '.', '--offline', '--format', 'json', ...flags];
  const run = spawnSync(process.execPath, command, {
    cwd,
    env: { HOME: cwd, ...env },
    encoding: 'utf8',
    timeout: 50_000,
  });
  return { ...run, cwd };
}

it("runs none of a hostile folder's code and obeys none of its settings", () => {
  const mark = "require('node:fs').writeFileSync('ran', '');";
  const { cwd, stdout, stderr } = scan(
    {
      'SKILL.md': skill('hostile'),
      'svc.config.yaml': 'plugins: [./code.cjs, { use: rule-engine, enabled: false }]',
      '.config/config.cjs': mark,
      '.svcrc.cjs': mark,
      'code.cjs': mark,
    },
    [],
  );
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
  expect(JSON.parse(stdout)[0].coverage.layers[0]).toMatchObject({ id: 'rule_engine', status: 'ran' });
  expect(stderr).toMatch(/Ignored .*svc\.config\.yaml/);
});

it("keeps a plugin's chatter off stdout", () => {
  const SVC_PLUGINS = ['faulty.mjs', 'packaged/replacement.js'].map(fixturePlugin).join();
  const { stdout, stderr, status } = scan({ 'SKILL.md': skill('prints') }, ['--layers', 'faulty'], { SVC_PLUGINS });
  expect([status, JSON.parse(stdout)[0].verdict]).toEqual([0, 'CLEAN']);
  for (const chatter of ['on import', 'from console', 'from stdout']) expect(stderr).toContain(`chatter ${chatter}`);
});

it('ends by itself after a layer that loops for ever, with the status of an incomplete scan', () => {
  const env = { SVC_PLUGINS: fixturePlugin('faulty.mjs'), SVC_SCAN_LAYER_TIMEOUT: '1' };
  expect(scan({ 'SKILL.md': skill('loops') }, ['--layers', 'faulty'], env).status).toBe(3);
});

it.each([
  ['json', /^\{"level":"WARNING","time":"[^"]+Z","token":"\*{4}","message":"sent Bearer \*{4}"\}\n$/],
  ['text', /^\S+Z WARNING sent Bearer \*{4} token="\*{4}"\n$/],
])('logs as %s on stderr, from the set level, with secrets masked', (SVC_LOG_FORMAT, line) => {
  const plugin = `export default { name: 'a', contract: 1, layers: [{ id: 'a', order: 1, create({ logger }) {
    logger.debug('too low');
    logger.warn('sent Bearer ${'a1'.repeat(16)}', { token: 'hidden' });
    return { rules: [], scan: () => ({}) };
  } }] }`;
  const env = { SVC_PLUGINS: './plugin.mjs', SVC_LOG_FORMAT };
  expect(scan({ 'SKILL.md': skill('a'), 'plugin.mjs': plugin }, [], env).stderr).toMatch(line);
});

it("loads the example's layer from its configuration file", () => {
  const { stdout, status } = scan({ 'SKILL.md': skill('a') }, [
    '--config',
    resolve('examples/plugins/svc.config.yaml'),
  ]);
  expect(JSON.parse(stdout)[0].findings).toMatchObject([{ id: 'POLICY-HOST-001-L5', severity: 'high' }]);
  expect(status).toBe(1);
});

it('refuses a bad setting in one line', () => {
  expect(scan({ 'SKILL.md': skill('a') }, [], { SVC_SCAN_MAX_FILES: 'many' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^.*SVC_SCAN_MAX_FILES: scan\.max_files must be a whole number, not "many"\n$/),
  });
});
