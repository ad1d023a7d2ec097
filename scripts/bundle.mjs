import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const COMMAND = 'host/cli/main';
const plugins = readdirSync('plugins').map((name) => `plugins/${name}/index`);
const entries = [COMMAND, 'host/contracts/index', 'host/runtime/worker', ...plugins];

rmSync('dist', { recursive: true, force: true });
await build({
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
  logLevel: 'warning',
});
chmodSync(`dist/${COMMAND}.js`, 0o755);
