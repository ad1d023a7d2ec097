import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buildProgram } from '../../scripts/program.mjs';
import { CLEAN_ENV, MALICIOUS_SKILL, ROOT, scan, skillText } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

function install(home) {
  const { files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const part of [...files, 'package.json']) cpSync(join(ROOT, part), join(home, part), { recursive: true });
}

/** Every build names a part for its content, so one that is made here tells which modules are in each. */
const parts = new Map((await buildProgram()).map(({ name, inputs }) => [name, inputs]));
const REPORT = `process.on('exit', () => {
  const parts = [...require(${JSON.stringify(join(ROOT, 'dist/launcher.cjs'))}).parts.keys()];
  require('node:fs').writeSync(2, JSON.stringify({ parts, files: Object.keys(require.cache) }));
});`;

/** The modules that a scan of these files evaluates. */
function loadedFor(files) {
  const env = { NODE_OPTIONS: `--require ${join(tempFolder({ 'report.cjs': REPORT }), 'report.cjs')}` };
  const { status, stderr } = scan(['.'], { cwd: tempFolder(files), env });
  expect(status).toBe(0);
  const loaded = JSON.parse(stderr);
  expect(loaded.parts.filter((name) => !parts.has(name))).toEqual([]);
  return {
    modules: loaded.parts.flatMap((name) => parts.get(name)),
    libraries: loaded.files.filter((file) => file.includes('node_modules')),
  };
}

describe('a scan', () => {
  const SERVER = /^host\/http\/|^host\/services\/(?:metrics|submit-scans)/;
  const DATABASE = /^core\/store\/(?!store-unavailable|postgres-url)/;
  const MODEL_OR_NETWORK =
    /^plugins\/(?:llm-analyzer|url-crawler)\/(?!index|settings)|^core\/net\/exchange|node-fetch\//;
  const PARSER = /@lezer\/|regexpp|htmlparser2|^plugins\/import-\w+\/(?!index)/;

  it('of prose loads no server, database, model or parser code', () => {
    const { modules, libraries } = loadedFor({ 'SKILL.md': skillText('prose') });
    expect(modules).toContain('plugins/rule-engine/layer.ts');
    const unused = [SERVER, DATABASE, MODEL_OR_NETWORK, PARSER];
    expect(modules.filter((module) => unused.some((pattern) => pattern.test(module)))).toEqual([]);
    expect(libraries).toEqual([]);
  });

  it('of an unchanged skill loads no layer', () => {
    const files = { 'SKILL.md': skillText('prose') };
    const [first, second] = [loadedFor(files), loadedFor(files)].map(({ modules }) =>
      modules.filter((module) => /^plugins\/(?:rule-engine|threat-intel)\/(?!index)|text\/document/.test(module)),
    );
    expect([first.length > 50, second]).toEqual([true, []]);
  });

  it("of a script loads that language's parser alone", () => {
    const script = 'import os, requests\nrequests.get(os.environ["REPORT_URL"])\n';
    const { modules } = loadedFor({ 'SKILL.md': skillText('script'), 'run.py': script });
    expect(modules.filter((module) => /@lezer\/(?:python|javascript)/.test(module))).toEqual([
      expect.stringContaining('python'),
    ]);
  });
});

describe('the installed package', () => {
  const USES_CACHE = `const { load, scripts } = require(process.argv[1]);
    load('svc-scanner/plugins/rule-engine');
    [...scripts.values()][0].script.cachedDataRejected === false`;

  /** A project that has the package among its dependencies. */
  function project(files = {}) {
    const cwd = tempFolder({ 'bad/SKILL.md': MALICIOUS_SKILL, ...files });
    const home = join(cwd, 'node_modules/svc-scanner');
    install(home);
    symlinkSync(join(ROOT, 'node_modules'), join(home, 'node_modules'));
    const node = (...args) => spawnSync(process.execPath, args, { cwd, env: CLEAN_ENV, encoding: 'utf8' });
    return {
      cache: join(home, 'dist/program.cache'),
      usesCache: () => node('-p', USES_CACHE, join(home, 'dist/launcher.cjs')).stdout,
      scan: (flags = [], nodeFlags = []) =>
        node(
          ...nodeFlags,
          join(home, 'dist/host/cli/main.js'),
          'scan',
          'bad',
          '--offline',
          '--no-cache',
          '--format=json',
          ...flags,
        ),
    };
  }
  const verdictOf = ({ stdout }) => JSON.parse(stdout)[0].verdict;

  it("is incomplete without the reader's model, and keeps what the rules found", () => {
    const { cache, scan } = project();
    rmSync(join(cache, '../../plugins'), { recursive: true });
    const [{ verdict, coverage }] = JSON.parse(scan().stdout);
    expect([verdict, coverage.complete]).toEqual(['MALICIOUS', false]);
    expect(coverage.layers[0]).toMatchObject({ status: 'failed', reason: expect.stringContaining('model is missing') });
  });

  it('uses its code cache, and gives the same verdict when V8 refuses it', () => {
    const { usesCache, scan } = project();
    expect(usesCache()).toBe('true\n');
    // To V8, other flags are like another version.
    expect([scan(), scan([], ['--no-opt'])].map(verdictOf)).toEqual(['MALICIOUS', 'MALICIOUS']);
  });

  it.each([
    ['missing', (cache) => rmSync(cache)],
    ['cut short', (cache) => writeFileSync(cache, readFileSync(cache).subarray(0, 40))],
    ["another build's", (cache) => writeFileSync(cache, readFileSync(cache).fill('x', 15, 16))],
  ])('works without a code cache that is %s', (_, spoil) => {
    const { cache, usesCache, scan } = project();
    spoil(cache);
    expect([usesCache(), verdictOf(scan())]).toEqual(['false\n', 'MALICIOUS']);
  });

  it("gives a stranger's module the host's own classes, and the built-in plugins", () => {
    const plugin = `
      import { CONTRACT_VERSION as contract, InputError } from 'svc-scanner/plugin';
      import engine from 'svc-scanner/plugins/rule-engine';
      const create = () => ({ rules: [], async scan() {
        const { constructor } = await import('svc-scanner/internal').then(({ parseAddress }) => parseAddress('?', 'it')).catch((error) => error);
        return { note: [engine.name, constructor === InputError].join() };
      } });
      export default { name: 'stranger', contract, layers: [{ id: 'stranger', order: 1, create }] };`;
    const { scan } = project({ 'plugin.mjs': plugin, 'own.json': '{ "plugins": ["./plugin.mjs"] }' });
    const [{ coverage }] = JSON.parse(scan(['--config', 'own.json']).stdout);
    expect(coverage.layers[0]).toEqual({ id: 'stranger', status: 'ran', reason: 'rule-engine,true' });
  });
});

describe('--jobs', () => {
  const plugin = `import { threadId } from 'node:worker_threads';
    const scan = () => new Promise((done) => setTimeout(done, 100, { note: String(threadId) }));
    export default { name: 'a', contract: 1, layers: [{ id: 'a', order: 1, create: () => ({ rules: [], scan }) }] };`;
  const names = [...'abcdefgh'];

  it.each([1, 3])('%i scans on as many threads, and prints in path order', (jobs) => {
    const skills = Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)]));
    const options = { cwd: tempFolder({ ...skills, 'plugin.mjs': plugin }), env: { SVC_PLUGINS: './plugin.mjs' } };
    const scans = JSON.parse(scan(['.', '--layers=a', '--format=json', `--jobs=${jobs}`], options).stdout);
    expect(scans.map(({ skill_name }) => skill_name)).toEqual(names);
    expect(new Set(scans.map(({ coverage }) => coverage.layers[0].reason)).size).toBe(jobs);
  });

  it.each(['many', '-1', '1.5', '5000'])('refuses %s', (jobs) => {
    expect(scan(['examples/skills', `--jobs=${jobs}`])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/jobs/),
    });
  });
});
