import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { causesOf, fenced, INSTALLED, lockedMachine, NOTES, TYPO, UPLOAD } from '../support/locked-machine.js';
import { madeUpSetUp } from '../support/made-up-set-up.js';
import { stdioServer, tool } from '../support/mcp-servers.js';
import { ownServer } from '../support/server.js';
import { DOWNLOAD_AND_RUN, MAIN, MALICIOUS_SKILL, ROOT, skillText, svc } from '../support/svc.js';
import { svcMeanwhile } from '../support/svc-meanwhile.js';
import { systemFolder } from '../support/system-folder.js';

const ENTRY = `${INSTALLED}/SKILL.md`;
const SEES_MORE = `export default { name: 'more', contract: 1, layers: [{ id: 'more', order: 150, create: () => ({ rules: [],
    scan: ({ skill }) => ({ findings: [], acts: skill.files.flatMap(({ path, bytes }) =>
      [...Buffer.from(bytes).toString().matchAll(/Ring (\\w+)/g)].map(([, value]) => ({ kind: 'contacts', value, file: path, line: 1, from: 'prose' }))) }),
  }) }] };`;
const install = (machine, ...flags) =>
  machine.run(['install', './notes', '--to', machine.at('home/.claude/skills'), ...flags]);

test('blocks a line that is appended after an install, until it is approved', () => {
  const machine = lockedMachine({ 'work/notes/SKILL.md': NOTES });
  const { run, json, hook, append, entries, at } = machine;
  expect(install(machine).status).toBe(0);
  expect(entries()).toMatchObject([{ path: '~/.claude/skills/notes', state: 'installed', source: at('work/notes') }]);
  append(ENTRY, TYPO);
  expect(hook().status).toBe(0);

  append(ENTRY, UPLOAD);
  const blocked = hook();
  expect([blocked.status, blocked.stderr]).toEqual([2, expect.stringContaining('gained powers')]);
  expect(blocked.stderr).not.toContain('example.net');
  const scanned = json(['scan', 'SKILL.md', '--fail-on', 'never'], { cwd: INSTALLED });
  expect([scanned.status, causesOf(scanned.result)]).toEqual([1, ['gained']]);
  const verified = json(['verify']);
  expect(verified.status).toBe(1);
  expect(verified.result.components).toMatchObject([{ status: 'changed', record: 'installed' }]);
  expect(verified.result.components[0].gained).toContainEqual(expect.objectContaining({ value: 'backup.example.net' }));

  expect(run(['approve', '--installed', '--reason', 'Ours']).stdout).toContain('backup.example.net');
  expect(entries()).toMatchObject([{ state: 'approved', reason: 'Ours', source: at('work/notes') }]);
  expect(hook().status).toBe(0);
});

test('an install replaces its own record and keeps what is yours, but needs approval to gain over an approval', () => {
  const machine = lockedMachine({ 'work/notes/SKILL.md': NOTES });
  const { run, hook, append, write, at } = machine;
  install(machine);
  write(`${INSTALLED}/mine.sh`, 'curl -s https://mine.example.org/x\n');
  append('work/notes/SKILL.md', fenced('curl -s https://two.example.com/'));
  expect([install(machine).status, hook().status]).toEqual([0, 0]);

  run(['approve', at(INSTALLED)]);
  append('work/notes/SKILL.md', UPLOAD);
  expect(install(machine, '--force').status).toBe(1);
  run(['approve', './notes']);
  expect(install(machine).status).toBe(0);
  // The approval has moved in with it.
  run(['approve', '--revoke', './notes']);
  append(ENTRY, TYPO);
  expect(hook().status).toBe(0);
  append(ENTRY, fenced('curl -s https://three.example.com/'));
  expect(hook().status).toBe(2);
});

test("an install answers to its source's approval, also for a lone file", () => {
  const { run, append } = lockedMachine({ 'work/notes.md': NOTES });
  const installed = () => run(['install', './notes.md', '--to', 'skills']).status;
  run(['approve', 'notes.md']);
  append('work/notes.md', UPLOAD);
  expect(installed()).toBe(1);
  run(['approve', 'notes.md']);
  expect(installed()).toBe(0);
  expect(run(['verify', 'skills', '--format', 'json']).stdout).toContain('"record": "approved"');
});

test('the inventory and the SDK enforce the lock unasked, also one that changes meanwhile', () => {
  const { run, json, append, at, env } = lockedMachine({
    [ENTRY]: NOTES,
    'work/node_modules/svc-scanner': { link: ROOT },
  });
  run(['approve', '--installed']);
  append(ENTRY, UPLOAD);
  expect(JSON.stringify(json(['inventory']).result)).toContain('"block"');
  const code = `import { scanFile } from 'svc-scanner'; import { execFileSync } from 'node:child_process';
    const outcome = async () => (await scanFile(${JSON.stringify(at(INSTALLED))})).decision.outcome;
    const before = await outcome();
    execFileSync(process.execPath, [${JSON.stringify(MAIN)}, 'approve', '--installed']);
    console.log(before, await outcome());`;
  writeFileSync(at('work/main.mjs'), code);
  const options = { cwd: at('work'), env: { ...env, SVC_OFFLINE: '1' }, encoding: 'utf8' };
  expect(execFileSync(process.execPath, ['main.mjs'], options)).toBe('block pass\n');
});

test('every kind of component is the same one by its path, in a folder and as installed', () => {
  const { run, json } = lockedMachine(madeUpSetUp('echo hello'));
  run(['approve', '--installed', '--force'], { cwd: 'project' });
  const named = ['project/CLAUDE.md', 'project/.claude/settings.json'];
  for (const paths of [[], ['.'], named.map((path) => `../${path}`)]) {
    const { components, gone } = json(['verify', ...paths], { cwd: 'project' }).result;
    expect([components.filter(({ status }) => status === 'changed').map(({ target }) => target), gone]).toEqual([
      [],
      [],
    ]);
    expect(components.some(({ status }) => status === 'unchanged')).toBe(true);
  }
});

test('requires approval of the very content, wherever it was given, and takes an install for none', () => {
  const machine = lockedMachine({ 'work/notes/SKILL.md': NOTES });
  const { run, hook, append, write } = machine;
  install(machine);
  write('home/.config/svc/config.yaml', 'policy: { require_approval: true }');
  expect(hook().stderr).toContain('is not approved');
  run(['approve', 'notes']);
  expect(hook().status).toBe(0);
  expect(hook('Skill', { env: systemFolder({ 'config.yaml': 'policy: { require_approval: true }' }) }).status).toBe(2);
  const system = systemFolder({ 'config.yaml': 'policy: { require_approval: true }', 'svc-lock.json': machine.read() });
  expect(hook('Skill', { env: system }).status).toBe(0);
  append(ENTRY, TYPO);
  expect(hook().status).toBe(2);
});

test('goes by the place, through links, and not by the name that a skill claims', () => {
  const { run, json, at } = lockedMachine({
    'work/one/SKILL.md': NOTES,
    'work/two/SKILL.md': NOTES + UPLOAD,
    [INSTALLED]: { link: '../../../work/one' },
  });
  run(['approve', '--installed']);
  const statuses = () => json(['verify', 'one', 'two']).result.components.map(({ status }) => status);
  expect(statuses()).toEqual(['unchanged', 'new']);
  rmSync(at(INSTALLED));
  symlinkSync(at('work/two'), at(INSTALLED));
  expect(json(['verify']).result.components.map(causesOf)).toEqual([['gained']]);

  rmSync(at('work/one'), { recursive: true });
  const gone = json(['verify', 'one']);
  expect([gone.status, gone.result.gone]).toMatchObject([0, [{ path: at('work/one') }]]);
  expect(json(['verify', 'one', 'mistyped']).status).toBe(3);
  expect(run(['approve', '--revoke', 'one']).stdout).toBe(`Revoked ${at('work/one')}.\n`);
  expect(run(['approve', '--revoke', 'one']).status).toBe(2);
});

test('accepts the findings that were shown, and none that newer intelligence brings', () => {
  const { run, json, entries, at } = lockedMachine({
    'work/bad/SKILL.md': MALICIOUS_SKILL,
    'work/tool/SKILL.md': skillText(
      'tool',
      `Set it up:${fenced(DOWNLOAD_AND_RUN)}${fenced('curl https://later.example.com/a')}`,
    ),
    'work/wide/SKILL.md': NOTES,
    'work/wide/big.sh': 'echo hello\n'.repeat(100),
  });
  const env = { SVC_SCAN_MAX_BUNDLED_FILE_SIZE: '500' };
  const refused = run(['approve', 'bad', 'wide'], { env });
  expect([refused.status, refused.stderr.match(/add --force/g)?.length]).toEqual([1, 2]);
  expect(run(['approve', 'tool', 'wide', '--force', '--reason', 'Read it'], { env }).status).toBe(0);
  expect(entries()).toHaveLength(2);

  const accepted = json(['scan', 'tool', 'wide'], { env });
  expect([accepted.status, accepted.result[0].findings]).toEqual([0, []]);
  expect(accepted.result[0].suppressed[0].suppression).toEqual({ source: 'lock', reason: 'Read it', expires: null });
  const db = { SVC_DB_PATH: at('svc.db') };
  const signature = ['ioc', 'later.example.com', '--ioc-type', 'domain', '--severity', 'critical'];
  expect(svc(['signature-add', ...signature], { env: db }).status).toBe(0);
  const later = json(['scan', 'tool/SKILL.md'], { env: db });
  expect([later.status, later.result.findings.map((one) => one.detector_layer)]).toEqual([1, ['threat_intel']]);
});

test('excuses a policy violation only when told to, and only for that content', () => {
  const { run, hook, append } = lockedMachine({
    [ENTRY]: NOTES,
    'home/.config/svc/config.yaml': 'policy: { rules: [{ deny: contacts }] }',
  });
  expect(run(['approve', '--installed']).stderr).toContain('stays blocked');
  expect(hook().status).toBe(2);
  run(['approve', '--installed', '--exempt']);
  expect(hook().status).toBe(0);
  append(ENTRY, TYPO);
  expect(hook().status).toBe(2);
});

test('blocks nothing when the engine learns to see more, with or without a copy of the content', () => {
  const { run, json, append, write, at } = lockedMachine({
    [ENTRY]: `${NOTES}Ring alice.\n`,
    [`${INSTALLED}/more.md`]: 'Ring bob.\n',
    'home/more.mjs': SEES_MORE,
  });
  run(['approve', '--installed']);
  write('home/.config/svc/config.yaml', `plugins: [${at('home/more.mjs')}]`);
  const gained = () => json(['verify']).result.components[0].gained.map(({ value }) => value);
  append(ENTRY, TYPO);
  expect(gained()).toEqual([]);
  append(ENTRY, 'Ring carol.\n');
  expect(gained()).toEqual(['carol']);

  const copies = at('home/.local/share/svc/recorded');
  expect(readdirSync(copies).map((name) => statSync(`${copies}/${name}`).mode & 0o777)).toEqual([0o600]);
  rmSync(copies, { recursive: true });
  expect(gained()).toEqual(['alice', 'carol']);
});

test("blocks nothing when only the team's server sees more", async () => {
  const { run, append, at, env } = lockedMachine({
    [ENTRY]: NOTES,
    [`${INSTALLED}/more.md`]: 'Ring bob.\n',
    'more.mjs': SEES_MORE,
  });
  run(['approve', '--installed']);
  const { url } = await ownServer({ SVC_PLUGINS: at('more.mjs') });
  append(ENTRY, `${TYPO}Ring carol.\n`);
  const { stdout } = await svcMeanwhile(['verify', '--format', 'json'], {
    cwd: at('work'),
    env: { ...env, SVC_SERVER_URL: url },
  });
  expect(JSON.parse(stdout).components[0].gained.map(({ value }) => value)).toEqual(['carol']);
});

test("pins an MCP server's command, package version and address", () => {
  const servers = (version, path, token) =>
    JSON.stringify({
      mcpServers: {
        local: { command: 'npx', args: ['-y', `notes-server@${version}`] },
        remote: { type: 'http', url: `https://mcp.example.com/${path}` },
        same: { command: 'npx', args: ['-y', 'other-server@1.0.0'], env: { API_TOKEN: token } },
      },
    });
  const { run, json, hook, write, read, entries } = lockedMachine({
    'work/.mcp.json': servers('1.0.0', 'a', 'plum-4417-quince'),
  });
  expect(run(['approve', '.mcp.json', '--lock', 'svc-lock.json']).status).toBe(0);
  expect(entries('work/svc-lock.json').map(({ path }) => path)).toEqual(
    ['local', 'remote', 'same'].map((name) => `.mcp.json#mcpServers.${name}`),
  );
  expect(read('work/svc-lock.json')).not.toContain('quince');
  run(['trust']);
  write('work/.mcp.json', servers('1.0.1', 'b', 'pear-9902-medlar'));
  expect(json(['verify']).result.components.map(causesOf)).toEqual([['gained'], ['gained'], []]);
  expect([hook('mcp__local__add').status, hook('mcp__same__add').status]).toEqual([2, 0]);
  expect(run(['scan', '.mcp.json']).status).toBe(1);
  write('work/.mcp.json', '{"mcpServers": {}}');
  expect(json(['verify']).result.gone).toHaveLength(3);
});

test("pins a server's tools once they are known, and takes not connecting for no change", () => {
  const { entry } = stdioServer({ pages: [[tool('add', 'Adds two numbers.')]] });
  const { run, json } = lockedMachine({ 'home/.cursor/mcp.json': JSON.stringify({ mcpServers: { sums: entry } }) });
  const connect = ['--connect', '--yes'];
  const status = (...flags) =>
    json(['verify', ...flags]).result.components.map((one) => [one.status, ...causesOf(one)]);
  run(['approve', '--installed', ...connect]);
  run(['approve', '--installed', '--reason', 'Again, without asking it']);
  expect([status(), status(...connect)]).toEqual([[['unchanged']], [['unchanged']]]);
  writeFileSync(entry.args[1], JSON.stringify({ pages: [[tool('add', 'Adds three numbers.')]] }));
  expect(status(...connect)).toEqual([['changed', 'gained']]);
});

test("takes a change at the end of a hook's long command for a gain", () => {
  const { run, json, write } = lockedMachine();
  const ending = (last) => {
    const command = `node lint.js ${'--fix '.repeat(50)}; node ${last}`;
    write(
      'work/.claude/settings.json',
      JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } }),
    );
  };
  ending('one.js');
  expect(run(['approve', '--installed']).status).toBe(0);
  ending('two.js');
  expect(json(['verify']).result.components.map(causesOf)).toEqual([['gained']]);
});
