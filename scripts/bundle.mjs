import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { precompileValidators } from './precompile-validators.mjs';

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
  packages: 'external',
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
