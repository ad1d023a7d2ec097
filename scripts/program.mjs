import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { moduleAsPart, OUTSIDE, PART } from './as-part.mjs';
import { COMMAND, EXPORTS } from './entries.mjs';
import { evaluate } from './evaluate.mjs';
import { APART, buildLibrary, partOf } from './libraries.mjs';
import { fromOrigins } from './origins.mjs';
import { precompileValidators } from './precompile-validators.mjs';

const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
/** Bundled like a dev dependency, though they stay in `dependencies`, where a user's audit sees the framework's own. */
const BUNDLED = [
  // Every scan loads these, and opening and compiling their files takes longer than the scan.
  'ajv/dist/runtime',
  'clipanion',
  'reflect-metadata',
  'tsyringe',
  // An import statement becomes a `require`, and this one has no CommonJS build.
  'node-fetch',
];
/** node-fetch asks for the polyfill only on a Node older than ours. */
const INSTALLED = [...Object.keys({ ...dependencies, ...optionalDependencies }), 'web-streams-polyfill'];
const among = (names, path) => names.some((name) => path === name || path.startsWith(`${name}/`));
const staysOutside = (path) => isBuiltin(path) || (among(INSTALLED, path) && !among(BUNDLED, path));

/** A library is imported through a CommonJS module that requires it, which leaves its default export to esbuild. */
const libraries = {
  name: 'libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      const isApart = APART.includes(path);
      if (!isApart && !staysOutside(path)) return undefined;
      const required = isApart ? `./${partOf(path)}` : path;
      if (kind === 'require-call') return { path: required, external: true };
      if (isApart || (kind === 'import-statement' && !isBuiltin(path))) return { path: required, namespace: 'library' };
      return { path: OUTSIDE + path, external: true, sideEffects: false };
    });
    bundler.onResolve({ filter: /^\./, namespace: 'library' }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

/** Modules whose one export the build works out: for lack of time at each start, or of the source once installed. */
const COMPUTED = [
  [/host.runtime.own-code\.ts$/, 'OWN_CODE', 'host/runtime/code-digests.ts', ({ codeDigests }) => codeDigests('.')],
  [/matching.precomputed\.ts$/, 'PRECOMPUTED', 'plugins/rule-engine/matching/precompute.ts', (one) => one.precompute()],
  [/core.intel.seed-keys\.ts$/, 'SEED_KEYS', 'core/intel/seed-keys.ts', ({ SEED_KEYS }) => SEED_KEYS],
];

const computed = {
  name: 'computed',
  setup(bundler) {
    for (const [filter, name, source, compute] of COMPUTED) {
      bundler.onLoad({ filter }, async () => {
        const json = JSON.stringify(compute(await evaluate(source)));
        return { contents: `export const ${name} = JSON.parse(${JSON.stringify(json)});` };
      });
    }
  },
};

/** In the files that match, what is written and what the program needs in its place. */
const REPLACED = [
  [/host.runtime.manifest\.ts$/, 'import(module)', 'importModule(module)'],
  [/reader.model\.ts$/, './models/', '../plugins/rule-engine/reader/models/'],
  // svc never asks clipanion for it, and merely to open it takes a twentieth of a start.
  [/clipanion.*Cli\.js$/, 'stdin: process.stdin,', ''],
  // esbuild follows only the global `require`.
  [/(lazy-libraries|queue.engine|runtime.logger)\.ts$/, 'const require = createRequire(import.meta.url);', ''],
];

const edits = {
  name: 'edits',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$|clipanion.*Cli\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const [, written = '', built = ''] = REPLACED.find(([files]) => files.test(path)) ?? [];
      if (!source.includes(written)) throw new Error(`${path} no longer has ${written}`);
      if (/^export let /m.test(source)) throw new Error(`${path} exports a variable, of which other parts get a copy`);
      return { contents: fromOrigins(source.replace(written, built), path), loader: 'default' };
    });
  },
};

/** By name, the parts of svc, which the launcher evaluates as each is first imported, and the files that went into each. */
export async function buildProgram(keepNames = process.argv.includes('--names')) {
  const entries = new Map([COMMAND, ...EXPORTS].map((entry) => [entry.specifier.replaceAll('/', '.'), entry]));
  const building = build({
    entryPoints: [...entries].map(([out, { source }]) => ({ in: source, out })),
    outdir: 'dist/parts',
    publicPath: PART,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    define: { 'import.meta.url': 'programUrl' },
    plugins: [libraries, precompileValidators, computed, edits],
    // Short names take a twentieth off a cold scan. `npm run bundle -- --names` keeps the real ones, for a profile.
    minify: !keepNames,
    // LICENSES.txt holds them.
    legalComments: 'none',
    write: false,
    metafile: true,
    logLevel: 'warning',
  });
  const [{ outputFiles, metafile }, ...apart] = await Promise.all([building, ...APART.map(buildLibrary)]);
  const own = outputFiles.map(({ path, text }) => {
    const name = basename(path, '.js');
    const { inputs } = metafile.outputs[`dist/parts/${name}.js`];
    return { name, code: moduleAsPart(text, entries.get(name)?.awaits), inputs: Object.keys(inputs) };
  });
  return [...own, ...apart];
}
