import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { build } from 'esbuild';

const { name, bin, exports } = JSON.parse(readFileSync('package.json', 'utf8'));

export const COMMAND = { specifier: 'svc', source: './host/cli/main.ts', file: bin.svc, awaits: true };

/** The package's exports. A worker may await at its top level; the others can also be required. */
export const EXPORTS = Object.entries(exports)
  .filter(([, target]) => target['svc-source'])
  .flatMap(([path, { 'svc-source': source, types, default: file }]) =>
    (path.includes('*') ? readdirSync(source.split('*')[0]) : ['']).map((part) => ({
      specifier: posix.join(name, path.replace('*', part)),
      source: source.replace('*', part),
      file: posix.normalize(file.replace('*', part)),
      types,
      awaits: path.endsWith('worker'),
    })),
  )
  .filter(({ source }) => existsSync(source));

const launcherFrom = (file) => posix.relative(posix.dirname(file), 'dist/launcher.cjs');

async function namesByEntry() {
  const { metafile } = await build({
    entryPoints: EXPORTS.map(({ source }) => source),
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
  return new Map(Object.values(metafile.outputs).map((output) => [`./${output.entryPoint}`, output.exports]));
}

function exportModule({ specifier, file, awaits }, names) {
  return [
    `import { load } from '${launcherFrom(file)}';`,
    `const entry = ${awaits ? 'await ' : ''}load('${specifier}');`,
    ...names.map((key) =>
      key === 'default' ? 'export default entry.default;' : `export const ${key} = entry.${key};`,
    ),
    '',
  ].join('\n');
}

/** By path, the small files that package.json points to. Each hands out its part of the program. */
export async function entryFiles() {
  const names = await namesByEntry();
  return new Map([
    ...EXPORTS.map((entry) => [entry.file, exportModule(entry, names.get(entry.source))]),
    // The command is CommonJS, which saves it the start of Node's loader for ES modules.
    [posix.join(posix.dirname(COMMAND.file), 'package.json'), '{ "type": "commonjs" }\n'],
    [COMMAND.file, `#!/usr/bin/env node\nrequire('${launcherFrom(COMMAND.file)}').load('${COMMAND.specifier}');\n`],
  ]);
}
