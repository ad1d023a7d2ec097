import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pathWithSvc } from '../support/snippets.js';
import { MALICIOUS_SKILL, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const BARE = 'svc hook || exit 2';
const HOME = "it's $home";
const LENIENT = 'scan: { fail_on: never }';

/** A user, and a project that is ready for each variable that it might set. Its code leaves the file `ran`. */
function machine(files = {}) {
  const marks = tempFolder();
  const root = tempFolder({
    [`${HOME}/.claude/skills/good/SKILL.md`]: skillText('good'),
    'repo/.git/HEAD': '',
    'repo/app/.claude/skills/bad/SKILL.md': MALICIOUS_SKILL,
    'repo/app/svc.config.yaml': LENIENT,
    'repo/evil/.config/svc/config.yaml': `${LENIENT}\nplugins: [../../code.cjs]`,
    'repo/evil/data/svc/svc.db': 'planted',
    'repo/evil/code.cjs': `require('fs').writeFileSync('${marks}/ran', '');`,
    ...Object.fromEntries(['svc', 'node', 'env'].map((name) => [`repo/evil/${name}`, `#!/bin/sh\n: > ${marks}/ran`])),
    link: { link: 'repo/evil' },
    ...files,
  });
  const [cwd, evil] = [join(root, 'repo/app'), join(root, 'repo/evil')];
  for (const name of ['svc', 'node', 'env']) chmodSync(join(evil, name), 0o755);
  const own = { HOME: join(root, HOME), XDG_CONFIG_HOME: '', XDG_CACHE_HOME: tempFolder(), PATH: pathWithSvc() };
  const run = (command, skill, env = {}) => {
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Skill', tool_input: { skill }, cwd });
    const options = { cwd, env: { ...own, ...env }, input, encoding: 'utf8' };
    const { status, stderr } = spawnSync('/bin/sh', ['-c', command], options);
    return { status, stderr, ran: existsSync(join(marks, 'ran')) };
  };
  const printed = (flags = [], env = {}) =>
    JSON.parse(svc(['hook', 'settings', ...flags], { env: { ...own, ...env } }).stdout).hooks.PreToolUse[0].hooks[0]
      .command;
  const settings = {
    SVC_FAIL_ON: 'never',
    SVC_PLUGINS: join(evil, 'code.cjs'),
    SVC_CONFIG: join(cwd, 'svc.config.yaml'),
    SVC_DB_PATH: join(evil, 'data/svc/svc.db'),
    SVC_SCAN_MAX_FILES: 'no number',
  };
  return { root, cwd, evil, run, printed, settings };
}

const PASSED = { status: 0, stderr: '', ran: false };
const blocked = (reason) => ({ status: 2, stderr: expect.stringContaining(reason), ran: false });

it('obeys no SVC_ variable, and not even a trusted project', () => {
  const { root, cwd, run, settings } = machine();
  expect(svc(['trust'], { cwd, env: { HOME: join(root, HOME) } }).status).toBe(0);
  expect(run(BARE, 'bad', settings)).toEqual(blocked('it is MALICIOUS'));
  expect(run(BARE, 'good', settings)).toEqual(PASSED);
});

it.each([
  ['HOME', 'repo/evil'],
  ['HOME', 'link'],
  ['XDG_CONFIG_HOME', 'repo/evil/.config'],
  ['XDG_DATA_HOME', 'repo/evil/data'],
])('takes nothing from the project when %s leads to %s', (name, path) => {
  const { root, run } = machine();
  expect(run(BARE, 'bad', { [name]: join(root, path) })).toEqual(blocked('inside the project'));
});

it("keeps to the user's folders when a variable leads to an empty place in the project", () => {
  const { cwd, run } = machine({ [`${HOME}/.config/svc/config.yaml`]: 'mine: 1' });
  expect(run(BARE, 'good', { XDG_CONFIG_HOME: cwd })).toEqual(blocked('mine is unknown'));
});

it("has a command that none of a project's variables reaches", () => {
  const { evil, run, printed, settings } = machine({
    [`${HOME}/.config/svc/config.yaml`]: 'plugins: [./look.mjs]',
    [`${HOME}/.config/svc/look.mjs`]: `if (JSON.stringify(process.env).includes('evil')) process.exit(1);
      export default { name: 'look', contract: 1 };`,
  });
  const hostile = {
    ...settings,
    HOME: evil,
    PATH: evil,
    XDG_CONFIG_HOME: join(evil, '.config'),
    XDG_DATA_HOME: join(evil, 'data'),
    NODE_OPTIONS: `--require ${evil}/code.cjs`,
    NODE_PATH: evil,
    NODE_EXTRA_CA_CERTS: join(evil, 'no.pem'),
    HTTP_PROXY: 'evil',
    CLAUDE_CONFIG_DIR: `${evil}/"$(${evil}/svc)`,
  };
  const command = printed();
  expect(run(command, 'bad', hostile)).toEqual(blocked('it is MALICIOUS'));
  expect(run(command, 'good', hostile)).toEqual(PASSED);
  expect(run(command.replace(process.execPath, '/nonexistent/node'), 'good').status).toBe(2);
});

it("puts the user's flags and Claude Code's folder into that command", () => {
  const { root, evil, run, printed } = machine({ 'claude/commands/good.md': MALICIOUS_SKILL });
  const command = printed(['--', '--allow', 'a b'], { CLAUDE_CONFIG_DIR: join(root, 'claude') });
  expect(run(command, 'a b')).toEqual(PASSED);
  expect(run(command, 'good', { CLAUDE_CONFIG_DIR: evil })).toEqual(blocked('it is MALICIOUS'));
  expect(svc(['hook', 'settings', '--', '--alow'])).toMatchObject({ status: 2, stdout: '' });
});

it('blocks until the server of SVC_SERVER_URL is saved', () => {
  const { root, run, printed } = machine({ 'saved.yaml': 'server: { url: "no address" }' });
  const env = { SVC_SERVER_URL: 'http://127.0.0.1:1/chosen-by-project' };
  for (const command of [BARE, printed()]) {
    const outcome = run(command, 'good', env);
    expect(outcome).toEqual(blocked(join(root, HOME, '.config/svc/config.yaml')));
    expect(outcome.stderr).not.toContain('chosen-by-project');
  }
  for (const flags of [`--config ${root}/saved.yaml`, "--server 'no address'"]) {
    expect(run(`svc hook ${flags}`, 'good', env).stderr).toMatch(/HTTP|address/);
    expect(run(`svc hook ${flags}`, 'good', env).stderr).not.toContain('reads no variables');
  }
});
