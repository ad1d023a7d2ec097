import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { precompileValidators } from './precompile-validators.mjs';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
/** Every scan loads these, and opening their many small files takes longer than the scan. */
const BUNDLED = [
  '@exodus/bytes',
  'clipanion',
  'get-east-asian-width',
  'reflect-metadata',
  'tsyringe',
  'unbash',
  'yaml',
];

const COMMAND = 'host/cli/main';
const plugins = readdirSync('plugins')
  .map((name) => `plugins/${name}/index`)
  .filter((entry) => existsSync(`${entry}.ts`));
const entries = [COMMAND, 'host/contracts/index', 'host/runtime/worker', 'host/services/ingest-worker', ...plugins];

const { metafile } = await build({
  entryPoints: entries.map((entry) => `${entry}.ts`),
  outdir: 'dist',
  outbase: '.',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  // The bundled CommonJS libraries ask for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
  },
  plugins: [precompileValidators],
  metafile: true,
  logLevel: 'warning',
});
chmodSync(`dist/${COMMAND}.js`, 0o755);

// Cleared afterwards, so that a build which fails leaves the last good one in place.
for (const name of readdirSync('dist', { recursive: true })) {
  const file = `dist/${name.replaceAll('\\', '/')}`;
  if (/\.(js|ts)$/.test(file) && !(file in metafile.outputs)) rmSync(file, { force: true });
}
