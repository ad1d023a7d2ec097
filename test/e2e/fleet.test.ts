import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { databaseEnv, newDatabase, sql } from '../support/database.js';
import { receiver } from '../support/receiver.js';
import { ownServer } from '../support/server.js';
import { MALICIOUS_SKILL, OFFLINE, skillText, svc } from '../support/svc.js';
import { machine } from '../support/team.js';
import { tempFolder } from '../support/temp-folder.js';

const ADMIN = 'svc_admin_key_of_the_fleet_tests';
const WEATHER = skillText('weather', '```sh\ncurl https://api.weather.example/now\n```');
const SOON = { timeout: 30_000 };

function put(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

async function team(env = {}) {
  const server = await ownServer({ SVC_API_KEYS: ADMIN, ...env });
  const get = async (path, key = ADMIN) => (await server.request('GET', path, { key })).json;
  async function laptop(name, own = {}, project = {}) {
    const key = (await server.request('POST', '/keys', { body: { name, role: 'scanner' } })).json;
    const one = machine(server.url, key.raw_key, project);
    put(one.home, own);
    async function push(...flags) {
      const run = await one.svc(['inventory', '--push', '--machine', name, '--format=json', ...flags]);
      return { ...run, ...(run.stdout && JSON.parse(run.stdout)) };
    }
    return { ...one, key, push };
  }
  const who = async (query) => (await get(`/fleet/machines?${query}`)).map(({ name }) => name);
  const has = async (id) => (await get(`/fleet/machines/${id}`)).components.map(({ name }) => name);
  return { server, get, laptop, who, has };
}

const postmark = (version, space = 0) =>
  JSON.stringify({ mcpServers: { mail: { command: 'npx', args: ['-y', `postmark-mcp@${version}`] } } }, null, space);

test('content is sent and scanned once, and the server says who has what', async () => {
  const { server, get, laptop, who } = await team();
  const own = { '.claude/skills/weather/SKILL.md': WEATHER };
  const ann = await laptop('ann', { ...own, '.claude.json': postmark('1.0.15') });
  const bob = await laptop('bob', own, { '.mcp.json': postmark('1.0.14') });
  expect(await ann.push('--label', 'team=red')).toMatchObject({ status: 0, component_count: 2, sent: 2 });
  expect(await bob.push()).toMatchObject({ status: 0, component_count: 2, sent: 1 });
  put(ann.home, { '.claude.json': postmark('1.0.15', 2) });
  expect(await ann.push()).toMatchObject({ status: 0, sent: 0 });
  expect(await get('/scans')).toHaveLength(3);

  const [weather] = await get('/fleet/versions?name=weather');
  for (const [query, names] of Object.entries({
    [`content_hash=${weather.content_hash}`]: ['ann', 'bob'],
    'host=API.weather.example': ['ann', 'bob'],
    'host=*.weather.example': ['ann', 'bob'],
    'host=weather.example': [],
    'package=postmark-mcp': ['ann', 'bob'],
    'package=pkg:npm/postmark-mcp@1.0.14': ['bob'],
    'name=mail&version=1.0.15': ['ann'],
    'name=weather&package=postmark-mcp': [],
    'label=team:red': ['ann'],
    'quiet_days=1': [],
  })) {
    expect(await who(query), query).toEqual(names);
  }
  expect(await get('/fleet/components?kind=mcp_server')).toMatchObject([
    { name: 'mail', machine_count: 2, version_count: 2, versions: [{ machine_count: 1 }, { machine_count: 1 }] },
  ]);
  await sql(server.database, "update machines set last_seen = 1 where name = 'bob'");
  expect(await who('quiet_days=1')).toEqual(['bob']);
  for (const path of ['machines', 'components', 'versions']) {
    expect((await server.request('GET', `/fleet/${path}?pakage=x`)).status).toBe(422);
  }

  const change = async (policy) => (await server.request('POST', '/policy/preview', { body: { policy } })).json;
  const preview = async (policy) => (await change(policy)).blocks;
  expect(await preview({ rules: [{ deny: 'contacts', name: 'net', except: ['*.corp.example'] }] })).toMatchObject({
    machine_count: 2,
    versions: [{ name: 'weather', rules: ['net'] }],
    scans: [],
  });
  const harmless = [
    { deny: 'contacts', except: ['*.weather.example'] },
    { deny: 'contacts', kinds: ['hook'] },
    { deny: 'contacts', action: 'warn' },
    { deny: 'installs', unless_pinned: true },
  ];
  expect(await preview({ rules: harmless })).toMatchObject({ version_count: 0, machine_count: 0 });
  await server.request('PUT', '/policy', { body: { policy: { rules: [{ deny: 'contacts', only: ['*.example'] }] } } });
  expect(await change({ rules: [{ deny: 'installs' }] })).toMatchObject({
    revision: 1,
    blocks: { versions: [{ name: 'mail' }, { name: 'mail' }] },
    frees: { machine_count: 2, versions: [{ name: 'weather', rules: ['rules[0]'] }] },
  });
  expect(await change({ require_approval: true })).toMatchObject({
    blocks: { version_count: 2 },
    frees: { version_count: 0 },
  });
  const approval = { kind: 'approval', content_hash: weather.content_hash, reason: 'Reviewed', exempt: true };
  expect((await server.request('POST', '/rulings', { body: approval })).status).toBe(201);
  expect(await preview({ rules: [{ deny: 'contacts' }] })).toMatchObject({ version_count: 0 });
  expect(await preview({ require_approval: true })).toMatchObject({ version_count: 2, machine_count: 2 });
  expect(await preview({ require_approval: true, approval_except: ['mcp_server'] })).toMatchObject({
    version_count: 0,
  });
});

test('a component too large for a request holds up no other, and a listed hash can be approved', async () => {
  const { server, laptop } = await team({ SVC_API_MAX_BODY_SIZE: '20000' });
  const large = skillText('large', 'Sort the notes.\n'.repeat(2000));
  const ann = await laptop('ann', {
    '.claude/skills/large/SKILL.md': large,
    '.claude/skills/weather/SKILL.md': WEATHER,
  });
  expect(await ann.push()).toMatchObject({
    status: 3,
    faults: [expect.stringMatching(/large.*SVC_API_MAX_BODY_SIZE/)],
  });
  const admin = machine(server.url, ADMIN);
  const [hash] = /\b[\da-f]{12,}/.exec((await admin.svc(['fleet', 'components', '--verdict', 'clean'])).stdout);
  expect((await admin.svc(['review', 'approve', hash, '--reason', 'Read'])).stdout).toContain('Approved weather');
});

test('neither another project, a partial push, another key nor pruning erases what is known', async () => {
  const { server, get, laptop, has } = await team();
  const ann = await laptop('ann', { '.claude/skills/weather/SKILL.md': WEATHER }, { '.mcp.json': postmark('1.0.15') });
  const { id } = await ann.push();
  const other = tempFolder({ '.claude/skills/notes/SKILL.md': skillText('notes') });
  const fromOther = (env = {}) => svc(['inventory', '--push'], { cwd: other, env: { HOME: ann.home, ...env } });
  const access = { SVC_SERVER_URL: server.url, SVC_SERVER_KEY: ann.key.raw_key };
  expect(fromOther(access).stdout).toContain('Reported 3 components as ann.');

  put(ann.cwd, { '.mcp.json': '{"mcpServers": {' });
  expect(await ann.push()).toMatchObject({ status: 3, partial: true });
  expect(await has(id)).toEqual(expect.arrayContaining(['mail', 'notes', 'weather']));
  rmSync(join(ann.cwd, '.mcp.json'));
  expect(await ann.push('--exclude', '**/weather')).toMatchObject({ status: 0, partial: true });
  expect(await has(id)).toContain('weather');

  const thief = fromOther({ ...access, SVC_SERVER_KEY: ADMIN });
  expect([thief.status, thief.stderr]).toEqual([2, expect.stringContaining('another key')]);
  rmSync(other, { recursive: true });
  expect(await ann.push()).toMatchObject({ partial: false, stderr: expect.stringContaining('is gone') });
  expect(await has(id)).toEqual(['weather']);

  await sql(server.database, 'update scans set created_at = 1');
  expect(server.svc(['db', 'prune', '--older-than', '1']).status).toBe(0);
  expect((await get('/scans')).map(({ skill_name }) => skill_name)).toEqual(['weather']);
  await server.signal('SIGTERM');
  expect(await ann.push()).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot be reached') });
});

test('a hit is announced once with its machines, whoever adds it and however many servers run', async () => {
  const hooks = await receiver();
  const env = { ...databaseEnv(await newDatabase()), SVC_WEBHOOK_URL: hooks.url };
  const { server, get, laptop } = await team(env);
  const own = {
    '.claude/skills/weather/SKILL.md': WEATHER,
    '.claude/skills/notes/SKILL.md': skillText('notes'),
    '.claude/skills/deploy/SKILL.md': skillText('deploy', 'Run acme-internal-deploy.'),
  };
  const [ann, bob] = [await laptop('ann', own), await laptop('bob', own)];
  await Promise.all([ann.push(), bob.push()]);
  const heard = () =>
    hooks.requests
      .map(({ body }) => JSON.parse(body))
      .map(({ skill_name, machines }) => `${skill_name} ${machines.map(({ name }) => name)}`);

  const second = await ownServer({ SVC_API_KEYS: ADMIN, ...env });
  const [notes] = await get('/fleet/versions?name=notes');
  await second.request('POST', '/rulings', { body: { kind: 'ban', content_hash: notes.content_hash, reason: 'No' } });
  await expect.poll(heard, SOON).toEqual(['notes ann,bob']);

  const add = (...args) => server.svc(['signature-add', ...args, '--name', 'Bad', '--severity', 'critical']).status;
  expect(add('exact', 'acme-internal-deploy')).toBe(0);
  expect(await bob.push()).toMatchObject({ status: 0, sent: 3 });
  await expect.poll(heard, SOON).toEqual(['notes ann,bob', 'deploy ann,bob']);

  await Promise.all([server.signal('SIGTERM'), second.signal('SIGTERM')]);
  expect(add('ioc', 'api.weather.example', '--ioc-type', 'domain')).toBe(0);
  const [third] = await Promise.all([1, 2].map(() => ownServer({ SVC_API_KEYS: ADMIN, ...env })));
  await expect.poll(heard, SOON).toContain('weather ann,bob');
  expect((await third.request('POST', '/rescan')).json).toMatchObject({ examined: 3, changed: [] });
  expect((await third.request('GET', '/scans')).json).toHaveLength(6);
  expect(heard()).toHaveLength(3);
  expect((await third.request('GET', '/fleet/versions?outcome=block')).json).toHaveLength(3);
});

test("a scanner key reads ordinary scans and its own machine's, and nothing of another's", async () => {
  const { server, get, laptop } = await team();
  const project = { '.claude/skills/bad/SKILL.md': MALICIOUS_SKILL, 'open/SKILL.md': skillText('open') };
  const [ann, eve] = [await laptop('ann', {}, project), await laptop('eve')];
  const { id } = await ann.push();
  await ann.svc(['scan', '--installed', '--label', 'desk=7']);
  await ann.hook('bad');
  await ann.svc(['inventory']);
  await ann.svc(['scan', 'open', ...OFFLINE, '--label', 'desk=7']);
  const hidden = (await get('/reports')).filter(({ skill_name }) => skill_name === 'bad');
  expect(hidden).toHaveLength(4);
  expect(await get('/reports', ann.key.raw_key)).toHaveLength(5);

  const asEve = (path) => server.request('GET', path, { key: eve.key.raw_key });
  for (const path of ['/scans', '/reports?kind=skill', '/reports?label=desk:7', `/reports?key_id=${ann.key.id}`]) {
    const { json, headers } = await asEve(path);
    expect([json.map(({ skill_name }) => skill_name), headers['x-total-count']], path).toEqual([['open'], '1']);
  }
  expect((await asEve(`/reports?content_hash=${hidden[0].content_hash}`)).json).toEqual([]);
  for (const { scan_id } of hidden) {
    for (const path of [`/scan/${scan_id}`, `/scan/${scan_id}/sarif`, `/reports/${scan_id}`]) {
      expect((await asEve(path)).status).toBe(404);
    }
  }
  expect((await asEve(`/fleet/machines/${id}`)).status).toBe(403);
  for (const path of ['/analytics/summary', '/metrics']) {
    const { text } = await asEve(path);
    for (const secret of [ann.cwd, ann.key.id, id, 'desk']) expect(text).not.toContain(secret);
  }
});

test('--label is stored locally too, and a bad one is refused', async () => {
  const cwd = tempFolder({ 'SKILL.md': skillText('a') });
  const server = await ownServer();
  const scan = (label) => svc(['scan', '.', ...OFFLINE, '--label', label], { cwd, env: databaseEnv(server.database) });
  expect(scan('build=a=1').status).toBe(0);
  expect((await server.request('GET', '/reports')).json).toMatchObject([{ labels: { build: 'a=1' } }]);
  for (const label of ['build', 'build=', 'a b=1']) {
    expect(scan(label)).toMatchObject({ status: 2, stderr: expect.stringContaining('--label') });
  }
});
