import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Client, diff, Guard, RateLimitError, scan, scanAll, scanFile } from '../../../host/sdk/index.js';
import { zip } from '../../support/archives.js';
import { sharedServer } from '../../support/server.js';
import { runSnippets, snippetsOf } from '../../support/snippets.js';
import { CLEAN_ENV, MALICIOUS_SKILL, ROOT, skillText, svc } from '../../support/svc.js';
import { tempFolder } from '../../support/temp-folder.js';

const KEY = 'sdk-key-for-tests';
const OFFLINE = { useLlm: false, useUrls: false };
const SKILLS = { 'skills/honest/SKILL.md': skillText('honest'), 'skills/malicious/SKILL.md': MALICIOUS_SKILL };
const server = sharedServer({ SVC_API_KEYS: KEY });

/** Fails unless the process ends by itself. */
function node(args, cwd, env = {}) {
  const options = { cwd, env: { ...CLEAN_ENV, ...env }, encoding: 'utf8', timeout: 100_000 };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function program(code, files = {}) {
  const cwd = tempFolder({ ...files, 'node_modules/svc-scanner': { link: ROOT }, 'main.mjs': code });
  return { cwd, printed: JSON.parse(node(['main.mjs'], cwd)) };
}

describe.each([
  ['in process', () => ({ scan, scanFile, scanAll, diff })],
  ['on a server', () => new Client({ url: server.url, key: KEY })],
])('%s', (_, open) => {
  test('scans texts, archives and trees', async () => {
    const root = tempFolder({
      ...SKILLS,
      'skills/blank/SKILL.md': ' ',
      'skills/x.txt': 'x',
      'a.zip': zip({ 'a/SKILL.md': MALICIOUS_SKILL }),
    });
    const named = await open().scan(MALICIOUS_SKILL, { ...OFFLINE, fileName: 'x.md', layers: ['rule_engine'] });
    expect(named).toMatchObject({ target: 'x.md', verdict: 'MALICIOUS' });
    expect(named.coverage.layers.filter(({ status }) => status === 'ran')).toHaveLength(1);
    expect((await open().scanFile(join(root, 'a.zip'), OFFLINE)).verdict).toBe('MALICIOUS');
    expect(await open().scanAll(join(root, 'skills'), OFFLINE)).toMatchObject({
      results: [{ verdict: 'CLEAN' }, { verdict: 'MALICIOUS' }],
      errors: [expect.stringContaining('blank')],
      strayFiles: 1,
    });
    expect(await open().diff(skillText('a'), MALICIOUS_SKILL, OFFLINE)).toMatchObject({ verdict_changed: true });
  });

  test('names what is wrong with the input', async () => {
    const root = tempFolder(SKILLS);
    await expect(open().scanFile(root, OFFLINE)).rejects.toThrow(/holds 2 skills/);
    await expect(open().scanFile(join(root, 'none'), OFFLINE)).rejects.toMatchObject({
      name: 'ScanError',
      code: 'missing',
    });
    await expect(open().scan(' ', OFFLINE)).rejects.toThrow(/blank/);
    await expect(open().scan('Hi', { ...OFFLINE, layers: ['nope'] })).rejects.toThrow(/Unknown layer/);
    await expect(open().scan('Hi', { useUrls: 'false' })).rejects.toMatchObject({ code: 'invalid' });
  });

  test('a guard blocks at its level, and what was not scanned in full', async () => {
    const linked = tempFolder({ 'SKILL.md': skillText('a'), out: { link: '../elsewhere' } });
    const guard = (options) => new Guard({ ...OFFLINE, scanner: open(), blockOn: 'MALICIOUS', ...options });
    await expect(guard().check(MALICIOUS_SKILL)).rejects.toMatchObject({
      reason: 'verdict',
      result: { skill_name: 'bad' },
    });
    await expect(guard().checkFile(linked)).rejects.toMatchObject({ name: 'SkillBlockedError', reason: 'incomplete' });
    await expect(guard({ layers: ['url_crawler'] }).check('Hi')).rejects.toMatchObject({ reason: 'incomplete' });
    expect((await guard({ allowIncomplete: true }).checkFile(linked)).coverage.complete).toBe(false);
    await expect(guard({ allowIncomplete: true, blockOn: 'CAUTION' }).checkFile(linked)).rejects.toMatchObject({
      reason: 'verdict',
    });
    expect(() => guard({ blockOn: 'high' })).toThrow(/blockOn takes/);
  });
});

test("leaves the caller's process as it was, and ignores what lies in its folder", () => {
  const planted = {
    'svc.config.json': '{"plugins": [{"use": "rule-engine", "enabled": false}]}',
    'svc.db': 'no database',
  };
  const { cwd, printed } = program(
    `const state = () => [globalThis, Reflect].map((one) => Reflect.ownKeys(one).map(String).sort()).concat([process.eventNames().map(String), console === original]);
    const original = console;
    let threads = 0;
    process.on('worker', () => threads++);
    const before = state();
    const { scan, scanFile } = await import('svc-scanner');
    await new Promise(setImmediate);
    const [imported, atImport] = [state(), threads];
    const options = { useLlm: false, useUrls: false };
    const results = [await scanFile('skills/malicious', options), await scan(${JSON.stringify(MALICIOUS_SKILL)}, options)];
    await Promise.all(Array.from({ length: 20 }, () => scan('Hi', options)));
    const named = await scanFile('skills/malicious', { ...options, configFile: 'svc.config.json' });
    const rules = [...results, named].map(({ coverage }) => coverage.layers[0].status);
    console.log(JSON.stringify({ before, imported, after: state(), threads: [atImport, threads], rules }));`,
    { ...SKILLS, ...planted },
  );
  expect(printed).toMatchObject({ imported: printed.before, after: printed.before, threads: [0, 1] });
  expect(printed.rules).toEqual(['ran', 'ran', 'skipped']);
  expect(readdirSync(cwd).sort()).toEqual(['main.mjs', 'node_modules', 'skills', 'svc.config.json', 'svc.db']);
});

test('says once that it passes over its folder, and uses it when it is trusted', () => {
  const cwd = tempFolder({
    'node_modules/svc-scanner': { link: ROOT },
    '.svcrc': 'plugins: [{ use: rule-engine, enabled: false }]',
    'main.mjs': `import { scan } from 'svc-scanner';
      for (const text of ['Hi', 'Ho']) console.log((await scan(text, ${JSON.stringify(OFFLINE)})).coverage.layers[0].status);`,
  });
  const run = () => spawnSync(process.execPath, ['main.mjs'], { cwd, env: CLEAN_ENV, encoding: 'utf8' });
  expect(run()).toMatchObject({ stdout: 'ran\nran\n', stderr: expect.stringMatching(/^svc: Ignored .*\n$/) });
  svc(['trust'], { cwd });
  expect(run()).toMatchObject({ stdout: 'skipped\nskipped\n', stderr: '' });
});

test('a layer that never returns costs only its own call', () => {
  const { printed } = program(
    `import { scan } from 'svc-scanner';
    const options = { useLlm: false, useUrls: false, configFile: 'c.json' };
    await scan('Hi', options);
    const stuck = scan('Hi', { ...options, fileName: 'stuck.md', timeout: 0.5 }).catch((error) => error.code);
    const other = scan('Hi', options).then(({ verdict }) => verdict);
    console.log(JSON.stringify([await stuck, await other]));`,
    {
      'c.json': '{"plugins": ["./spin.mjs"], "scan": {"jobs": 1}}',
      'spin.mjs': `const scan = ({ skill }) => { while (skill.target === 'stuck.md'); return { findings: [] }; };
        export default { name: 'spin', contract: 1, layers: [{ id: 'spin', order: 1, create: () => ({ rules: [], scan }) }] };`,
    },
  );
  expect(printed).toEqual(['timeout', 'CLEAN']);
});

test('a client sends batches, lists reports and tells a refused key', async () => {
  const client = new Client({ url: `${server.url}/api/v1/`, key: KEY });
  const [, bad] = await client.batch([{ text: 'Hi' }, { text: `${MALICIOUS_SKILL}Batch.`, fileName: 'b.md' }], OFFLINE);
  expect(await client.reports({ verdict: 'MALICIOUS', contentHash: bad.content_hash })).toMatchObject([
    { target: 'b.md' },
  ]);
  const refused = { name: 'ServerError', status: 403, detail: 'The API key is not valid' };
  await expect(new Client({ url: server.url, key: 'wrong' }).reports()).rejects.toMatchObject(refused);
  expect(() => new Client({ url: 'svc.example' })).toThrow(/HTTP or HTTPS/);
});

test('a client tells a rate limit from a timeout', async () => {
  const http = createServer((request, response) => {
    if (request.method === 'GET') response.writeHead(429, { 'Retry-After': '7' }).end('{"detail": "Slow down"}');
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const client = new Client({ url: `http://127.0.0.1:${http.address().port}`, maxWait: 0 });
  const limited = await client.reports().catch((error) => error);
  expect(limited).toBeInstanceOf(RateLimitError);
  expect(limited).toMatchObject({ status: 429, retryAfter: 7, detail: 'Slow down' });
  await expect(client.scan('Hi', { timeout: 0.05 })).rejects.toMatchObject({
    status: null,
    detail: expect.stringContaining('longer than'),
  });
});

test("the manual's programs compile in a strict project with no other types, and run", async () => {
  const programs = snippetsOf('docs/sdk.md#TypeScript').filter(({ file }) => file);
  const cwd = tempFolder({ ...SKILLS, ...Object.fromEntries(programs.map(({ file, code }) => [file, code])) });
  const installed = join(cwd, 'node_modules/svc-scanner');
  const tsc = (...args) => node([join(ROOT, 'node_modules/typescript/bin/tsc'), ...args], cwd);
  mkdirSync(join(installed, 'dist'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(installed, 'package.json'));
  symlinkSync(join(ROOT, 'dist/host'), join(installed, 'dist/host'));
  const emit = {
    noCheck: true,
    rootDir: ROOT,
    outDir: join(installed, 'dist/types'),
    typeRoots: [join(ROOT, 'node_modules/@types')],
  };
  const build = {
    extends: join(ROOT, 'tsconfig.build.json'),
    compilerOptions: emit,
    include: [],
    files: [join(ROOT, 'host/sdk/index.ts')],
  };
  writeFileSync(join(cwd, 'build.json'), JSON.stringify(build));
  tsc('-p', 'build.json');
  const strict = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: 'nodenext',
    target: 'es2022',
    types: [],
    skipDefaultLibCheck: true,
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions: strict, include: ['*.mts'] }));
  tsc();

  const env = { SVC_SERVER_URL: server.url, SVC_SERVER_KEY: KEY };
  const prints = ({ test: file, code }) => {
    const printed = node([file.replace('.mts', '.mjs')], cwd, env);
    for (const line of code.split('\n')) expect(printed).toContain(line.split('…')[0]);
  };
  const tests = Object.fromEntries(programs.map(({ file }) => [file, prints]));
  expect(snippetsOf('docs/sdk.md#TypeScript').flatMap((snippet) => snippet.test ?? [])).toEqual(Object.keys(tests));
  await runSnippets('docs/sdk.md#TypeScript', { cwd, tests });
});

test('refuses an option that it does not know', async () => {
  await expect(scan('Hello.', { use_urls: false })).rejects.toThrow('use_urls is no option');
  expect(() => new Guard({ block_on: 'CAUTION' })).toThrow('block_on is no option');
  expect(() => new Client({ url: 'http://127.0.0.1', apiKey: 'a' })).toThrow('apiKey is no option');
});
