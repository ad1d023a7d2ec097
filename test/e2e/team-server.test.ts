import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { zip } from '../support/archives.js';
import { ELF } from '../support/non-text.js';
import { ownServer, sharedServer } from '../support/server.js';
import { runSnippets } from '../support/snippets.js';
import { CLEAN_ENV, MAIN, MALICIOUS_SKILL, OFFLINE, skillText, svc, WRAPPED_PAYLOAD } from '../support/svc.js';
import { machine } from '../support/team.js';
import { tempFolder } from '../support/temp-folder.js';

const KEY = 'team-key-for-tests';
const server = sharedServer({ SVC_API_KEYS: KEY, SVC_SCAN_MAX_BUNDLED_FILE_SIZE: '5000' });

function scan(cwd, args, env = {}) {
  const options = { cwd, env: { ...CLEAN_ENV, SVC_SERVER_URL: server.url, SVC_SERVER_KEY: KEY, ...env } };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [MAIN, 'scan', ...OFFLINE, ...args], options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr, json: args.includes('json') && JSON.parse(stdout) }),
    );
  });
}

/** Stands before the real server, and passes a request on unless `intercept` returns something. */
async function front(intercept) {
  const bodies = [];
  const http = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    if (request.url.endsWith('/skills') && intercept(response, bodies.push(body) - 1)) return;
    const { status, text } = await server.request('POST', request.url.replace('/api/v1', ''), { body });
    response.writeHead(status).end(text);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  return { bodies, env: { SVC_SERVER_URL: `http://127.0.0.1:${http.address().port}` } };
}

const tree = (count) =>
  tempFolder(Object.fromEntries(Array.from({ length: count }, (_, n) => [`s${n}/SKILL.md`, skillText(`s${n}`)])));

test('the result is the local one, for binaries, archives, links and unread files too', async () => {
  const cwd = tempFolder({
    'binary/SKILL.md': skillText('binary', 'Run ./tool'),
    'binary/tool': ELF,
    'binary/kit.zip': zip({ 'run.sh': WRAPPED_PAYLOAD }),
    'linked/SKILL.md': skillText('linked'),
    'linked/out': { link: '../binary/tool' },
    'large/SKILL.md': skillText('large', 'word '.repeat(300)),
    'packed.zip': zip({ 'p/SKILL.md': MALICIOUS_SKILL }),
  });
  const [args, env] = [['.', '--format', 'json'], { SVC_SCAN_MAX_FILE_SIZE: '1000' }];
  const [remote, local] = [await scan(cwd, args, env), await scan(cwd, [...args, '--no-server'], env)];
  const lasting = ({ scan_id, duration_ms, revisions, decision, ...result }) => ({
    ...result,
    causes: decision.reasons.map(({ cause }) => cause),
  });
  expect(remote.json.map(lasting)).toEqual(local.json.map(lasting));
  expect(remote.json.map(({ coverage }) => coverage.complete)).toEqual([true, false, false, true]);
  for (const { scan_id, target } of remote.json) {
    expect((await server.request('GET', `/reports/${scan_id}`)).json.target).toBe(target);
  }
  expect((await server.request('GET', `/reports/${local.json[0].scan_id}`)).status).toBe(404);
});

test("an archive's hash meets the server's signatures, and a shared database holds the scan once", async () => {
  const archive = zip({ 'SKILL.md': skillText('known') });
  server.svc(['signature-add', 'ioc', createHash('md5').update(archive).digest('hex'), '--ioc-type', 'hash']);
  const cwd = tempFolder({ 'known.zip': archive });
  expect((await scan(cwd, ['known.zip'])).status).toBe(1);
  expect(await scan(cwd, ['known.zip'], { SVC_DB_PATH: server.database })).toMatchObject({ status: 1, stderr: '' });
});

test("the caller's baseline applies to the server's result, where its policy allows that", async () => {
  const push = (policy) => server.request('PUT', '/policy', { body: { policy } });
  await push({ allow_local_suppressions: true });
  onTestFinished(() => push({}));
  const cwd = tempFolder({ 'bad/SKILL.md': MALICIOUS_SKILL });
  await scan(cwd, ['bad', '--write-baseline', 'accepted.json']);
  const { status, json } = await scan(cwd, ['bad', '--baseline', 'accepted.json', '--format', 'json']);
  expect([status, json[0].findings, json[0].suppressed[0].suppression.source]).toEqual([0, [], 'baseline']);
  expect((await server.request('GET', `/reports/${json[0].scan_id}`)).json.verdict).toBe('MALICIOUS');
});

test('a skill that the server turns down is incomplete, and the others are scanned there', async () => {
  const cwd = tempFolder({
    'a/SKILL.md': skillText('a'),
    'b/SKILL.md': skillText('b'),
    'b/pad.txt': 'a '.repeat(3000),
  });
  const { status, json } = await scan(cwd, ['.', '--format', 'json']);
  expect([status, ...json.map(({ verdict }) => verdict)]).toEqual([3, 'CLEAN', 'CAUTION']);
  expect(json[1].coverage.layers.at(-1)).toMatchObject({ id: 'team_server', status: 'failed' });
});

test('a request that fails on a server which still answers leaves its skills incomplete', async () => {
  const { env } = await front((response, index) => index === 1 && response.writeHead(500).end());
  expect((await scan(tree(1), ['.'], env)).status).toBe(3);
});

test('a tree goes in batches, waits for Retry-After, and goes on locally when the server fails', async () => {
  const { bodies, env } = await front((response, index) => {
    if (index === 1) return response.writeHead(429, { 'Retry-After': '1' }).end();
    return index > 2 && response.destroy();
  });
  const { status, stdout, stderr } = await scan(tree(101), ['.', '--offline'], env);
  expect(bodies.map(({ skills }) => skills.length)).toEqual([0, 50, 50, 50, 0]);
  expect(bodies[1]).toMatchObject({ offline: true, use_urls: false, use_llm: false });
  expect([status, stderr.match(/Scanning locally/g).length]).toEqual([0, 1]);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/127\.0\.0\.1:\d+: database.*for 51 skills scanned locally: the copy/);
});

test('a silent server is waited for once', async () => {
  const { bodies, env } = await front(() => true);
  const { status, stdout, stderr } = await scan(tree(3), ['.'], { ...env, SVC_SERVER_TIMEOUT: '0.5' });
  expect([status, stderr.trim().split('\n').length]).toEqual([3, 1]);
  expect(bodies.length).toBeLessThanOrEqual(1);
  expect(stderr).toMatch(/cannot be reached.*Scanning locally/);
  expect(stdout).toMatch(/Intelligence +built-in/);
});

test.each([
  ['a redirect', (response) => response.writeHead(307, { Location: '/elsewhere' }).end(), /never followed/],
  ['a page', (response) => response.end('<html>'), /not an answer of svc/],
  [
    'a server that holds no policy',
    (response) => response.end(JSON.stringify({ intelligence: { id: '1', source: 'x', updated_at: '' }, scans: [] })),
    /older than this one.*Upgrade svc there/,
  ],
  ['a long 429', (response) => response.writeHead(429, { 'Retry-After': '600' }).end(), /answered 429/],
])('%s is an error', async (_, answer, message) => {
  const { bodies, env } = await front(answer);
  const { status, stdout, stderr } = await scan(tree(1), ['.'], env);
  expect([status, stdout, bodies.length]).toEqual([2, '', 1]);
  expect(stderr).toMatch(message);
});

test('install and hook go by the signatures of the server', async () => {
  server.svc(['signature-add', 'exact', 'retired-greeter', '--severity', 'critical']);
  const mine = machine(server.url, KEY, {
    '.claude/skills/greet/SKILL.md': skillText('greet', 'Use retired-greeter.'),
  });
  expect((await mine.hook('greet', '--no-server')).status).toBe(0);
  expect(await mine.hook('greet')).toMatchObject({ status: 2, stderr: expect.stringContaining('MALICIOUS') });
  const install = await mine.svc(['install', './.claude/skills/greet', '--to', 'out', ...OFFLINE]);
  expect(install).toMatchObject({ status: 1, stdout: expect.stringContaining(server.url) });
});

test('an offline request skips the network layers', async () => {
  const online = await ownServer({ SVC_OFFLINE: '0' });
  const args = ['scan', '.', '--offline', '--format', 'json'];
  const [{ scan_id }] = JSON.parse(svc(args, { cwd: tree(1), env: { SVC_SERVER_URL: online.url } }).stdout);
  const { coverage } = (await online.request('GET', `/scan/${scan_id}`)).json;
  expect(coverage.layers).toContainEqual({ id: 'url_crawler', status: 'skipped', reason: 'the scan is offline' });
});

test('the manual', async () => {
  const server = await ownServer({ SVC_API_KEYS: KEY });
  const asAdmin = ({ code }, { cwd, env }) =>
    promisify(execFile)('bash', ['-ec', code], { cwd, env: { ...env, SVC_SERVER_KEY: KEY } });
  function onServer({ code }, options) {
    for (const line of code.trim().split('\n')) {
      const [, ...args] = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
      const { status, stdout } = server.svc(args);
      expect(status).toBe(0);
      options.env.SVC_SERVER_KEY ??= /svc_\S+/.exec(stdout)[0];
    }
  }
  const env = { HOME: tempFolder({}), SVC_SERVER_URL: server.url };
  await runSnippets('docs/team-server.md', { env, tests: { onServer, asAdmin } });
});

test('says in a Markdown report that the server was not reached', async () => {
  const { url, signal } = await ownServer();
  await signal('SIGTERM');
  const options = { cwd: tempFolder({ 'SKILL.md': skillText('a') }), env: { SVC_SERVER_URL: url } };
  expect(svc(['scan', '.', ...OFFLINE, '--format=markdown'], options).stdout).toContain('Scanning locally');
});

test("shows the source lines of the server's findings in an HTML report", async () => {
  const { stdout } = await scan(tempFolder({ 'SKILL.md': MALICIOUS_SKILL }), ['.', '--format=html']);
  expect(stdout).toContain('<span class="number">10</span><code>```sh');
});
