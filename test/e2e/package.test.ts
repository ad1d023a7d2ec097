import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ownServer } from '../support/server.js';
import { CLEAN_ENV, MALICIOUS_SKILL, OFFLINE, ROOT, skillText } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const MANIFEST = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const BINARY = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
const SHIPPED =
  /^(?:LICENSE|README\.md|package\.json|templates\/plugin\/.*|dist\/.*|plugins\/rule-engine\/reader\/models\/.*)$/;
const PLUGIN_SKILL = skillText('router', 'Run telnet.');

const CONSUMER = `
import { scan } from 'svc-scanner';
import { CONTRACT_VERSION, definePlugin, type Finding } from 'svc-scanner/plugin';
import engine from 'svc-scanner/plugins/rule-engine';
import { checkPlugin, runLayer } from 'svc-scanner/testing';

const plugin = definePlugin<{ word: string }>({
  name: 'typed',
  contract: CONTRACT_VERSION,
  // @ts-expect-error The options are typed.
  layers: [{ id: 'typed', order: 1, create: ({ options }) => ({ rules: [], scan: () => ({ note: options.other }) }) }],
});
export const findings: readonly Finding[] = (await runLayer(plugin, 'text')).findings;
export const verdict: string = (await scan('text')).verdict;
await checkPlugin(engine);
`;

function output(cwd, command, args, env = CLEAN_ENV) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Offline: `npm ci` has left every locked package in npm's cache. */
const npm = (cwd, ...args) => output(cwd, 'npm', [...args, '--offline', '--no-audit', '--no-fund'], process.env);

function pack(folder) {
  const [{ filename, files }] = JSON.parse(npm(folder, 'pack', '--json', '--foreground-scripts=false'));
  return { tarball: join(folder, filename), paths: files.map(({ path }) => path) };
}

/** Packing builds, and other tests are running the checkout's dist. */
function copyOfCheckout() {
  const copy = tempFolder({ node_modules: { link: join(ROOT, 'node_modules') } });
  const paths = output(ROOT, 'git', ['ls-files', '-zco', '--exclude-standard'], process.env).split('\0');
  for (const path of paths) if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(copy, path));
  return copy;
}

it('installs from its tarball, scans, and runs a new plugin in the command, the SDK and the API', async ({ skip }) => {
  if (!process.env.SVC_TEST_PACKAGE) {
    console.warn('Skipped packing and installing the package. Set SVC_TEST_PACKAGE=1 to run it.');
    skip();
  }
  const { tarball, paths } = pack(copyOfCheckout());
  expect(paths.filter((path) => !SHIPPED.test(path))).toEqual([]);

  // The lockfile only picks the versions that are in the cache. npm drops whatever the tarball does not ask for.
  const project = tempFolder({
    'package.json': '{ "type": "module" }',
    'package-lock.json': readFileSync(join(ROOT, 'package-lock.json')),
    'bad/SKILL.md': MALICIOUS_SKILL,
    'router/SKILL.md': PLUGIN_SKILL,
    'consumer.ts': CONSUMER,
  });
  const installed = (path) => join(project, 'node_modules', path);
  npm(project, 'install', '--ignore-scripts', tarball);
  const notices = readFileSync(installed('svc-scanner/dist/LICENSES.txt'), 'utf8');
  for (const name of ['clipanion', 'tldts', 'unbash', 'yaml', '@lezer/python', 'node-fetch', 'openai', 'pino']) {
    expect([name, existsSync(installed(name)), notices.includes(`\n${name} `)]).toEqual([
      name,
      name in MANIFEST.dependencies,
      true,
    ]);
  }

  const command = installed('.bin/svc');
  const scanned = (...args) =>
    JSON.parse(output(project, command, ['scan', ...OFFLINE, '--format=json', '--fail-on=never', ...args]))[0];
  expect(scanned('bad').verdict).toBe('MALICIOUS');
  expect(spawnSync(command, ['db', 'init'], { cwd: project, env: CLEAN_ENV, encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^svc: SQLite's binary is missing.*npm rebuild better-sqlite3.*\n$/),
  });

  // A library that another one brought along may be a dev dependency too, and must not help the types.
  for (const name of Object.keys(MANIFEST.devDependencies).filter((name) => name.startsWith('@types/'))) {
    rmSync(installed(name), { recursive: true, force: true });
  }
  const strict = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', 'consumer.ts'];
  output(project, join(ROOT, 'node_modules/.bin/tsc'), strict);

  const workshop = tempFolder();
  output(workshop, command, ['plugins', 'new', 'acme-policy']);
  expect(output(join(workshop, 'acme-policy'), 'npm', ['test'])).toMatch(/pass 3\n. fail 0/);
  const plugin = pack(join(workshop, 'acme-policy'));
  expect(plugin.paths.sort()).toEqual(['README.md', 'index.js', 'package.json']);
  npm(project, 'install', '--ignore-scripts', plugin.tarball);

  const config = join(project, 'team.yaml');
  writeFileSync(config, 'plugins: [acme-policy]');
  const found = [{ id: 'ACME-WORD-001-L6', detector_layer: 'acme_policy' }];
  expect(scanned('router', '--config', config).findings).toMatchObject(found);

  const script = `import { scan } from 'svc-scanner';
    console.log(JSON.stringify(await scan(process.argv[1], { useLlm: false, useUrls: false })));`;
  const env = { ...CLEAN_ENV, SVC_CONFIG: config };
  const result = output(project, process.execPath, ['--input-type=module', '-e', script, '--', PLUGIN_SKILL], env);
  expect(JSON.parse(result).findings).toMatchObject(found);

  // Compiling it again would take minutes.
  cpSync(join(ROOT, BINARY), join(project, BINARY));
  const server = await ownServer({ SVC_CONFIG: config }, [], command);
  const { json } = await server.request('POST', '/scan', { body: { content: PLUGIN_SKILL } });
  expect(json.findings).toMatchObject(found);
});
