import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const SOURCE = 'host/dashboard';
const BUILT = 'dist/dashboard';

/** The dashboard's files by path, and what went into them. */
export async function buildDashboard() {
  const { outputFiles, metafile } = await build({
    entryPoints: { dashboard: `${SOURCE}/main.tsx` },
    outdir: BUILT,
    bundle: true,
    format: 'esm',
    target: ['chrome111', 'firefox121', 'safari16.4'],
    minify: true,
    write: false,
    metafile: true,
    logLevel: 'warning',
  });
  const built = outputFiles.map(({ path, text }) => [`${BUILT}/${basename(path)}`, text]);
  const copied = ['index.html', 'icon.svg'].map((name) => [`${BUILT}/${name}`, readFileSync(`${SOURCE}/${name}`)]);
  return { files: [...built, ...copied], inputs: Object.keys(metafile.inputs) };
}
