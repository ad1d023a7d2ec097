import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const SOURCE = 'host/dashboard';
const BUILT = 'dist/dashboard';

/** The reports' wording shares modules with terminal code, which the dashboard never calls and esbuild then drops. */
const withoutTerminal = {
  name: 'without-terminal',
  setup: (bundler) => bundler.onResolve({ filter: /^node:util$/ }, () => ({ external: true, sideEffects: false })),
};

/** The dashboard's files by path, and what went into them. */
export async function buildDashboard() {
  const { outputFiles, metafile } = await build({
    entryPoints: { dashboard: `${SOURCE}/main.tsx` },
    outdir: BUILT,
    bundle: true,
    format: 'esm',
    target: ['chrome111', 'firefox121', 'safari16.4'],
    plugins: [withoutTerminal],
    minify: true,
    write: false,
    metafile: true,
    logLevel: 'warning',
  });
  const [needed] = metafile.outputs[`${BUILT}/dashboard.js`].imports;
  if (needed) throw new Error(`The dashboard needs ${needed.path}, which a browser does not have`);
  const built = outputFiles.map(({ path, text }) => [`${BUILT}/${basename(path)}`, text]);
  const copied = ['index.html', 'icon.svg'].map((name) => [`${BUILT}/${name}`, readFileSync(`${SOURCE}/${name}`)]);
  return { files: [...built, ...copied], inputs: Object.keys(metafile.inputs) };
}
