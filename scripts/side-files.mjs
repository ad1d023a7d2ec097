import { build } from 'esbuild';

/**
 * Dev dependencies that each become a file beside the program. Installed, they and what they bring along would take
 * 90 MB, and inside the program every command would have to read them.
 */
const LIBRARIES = [
  '@anthropic-ai/sdk',
  'croner',
  'csv-parse/sync',
  'graphile-worker',
  'openai',
  'pino',
  'prom-client',
  're2js',
  'tar-stream',
];
/** With only this export of its ES modules, an SDK is a third smaller. */
const CLIENTS = { '@anthropic-ai/sdk': 'Anthropic', openai: 'OpenAI' };
/** One pg serves us and graphile-worker, whose copy of cosmiconfig asks for TypeScript only to read a `.ts` file. */
const NOT_COPIED = ['pg', 'typescript'];

const MCP_SDK = 'libraries/mcp-sdk.cjs';
const fileOf = (library) => `libraries/${library.replace('@', '').replaceAll('/', '-')}.cjs`;
const entryOf = (library) =>
  library in CLIENTS ? `export { ${CLIENTS[library]} } from '${library}';` : `module.exports = require('${library}');`;

/** Turns an import of one of them into a `require` of its file. A module in `namespace` requires its own path. */
export const sideFiles = (namespace) => ({
  name: 'side-files',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/sdk\.js$/ }, ({ importer }) =>
      /core.mcp.[^/\\]+$/.test(importer) ? { path: `./${MCP_SDK}`, namespace } : undefined,
    );
    bundler.onResolve({ filter: /^[^./]/ }, ({ path }) =>
      LIBRARIES.includes(path) ? { path: `./${fileOf(path)}`, namespace } : undefined,
    );
    bundler.onResolve({ filter: /^\.\/libraries\/.*\.cjs$/ }, ({ path }) => ({ path, external: true }));
  },
});

/** Anthropic's SDK checks its own webhooks with this, which we never receive. It comes with no licence text to pass on. */
const withoutWebhooks = {
  name: 'without-webhooks',
  setup(bundler) {
    bundler.onResolve({ filter: /^standardwebhooks$/ }, () => ({ path: 'nothing', namespace: 'left-out' }));
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: '' }));
  },
};

async function buildSideFile(file, contents) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    external: NOT_COPIED,
    plugins: [withoutWebhooks],
    minify: true,
    lineLimit: 200,
    write: false,
    metafile: true,
    logLevel: 'warning',
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return { path: `dist/${file}`, code: outputFiles[0].text, inputs: Object.keys(inputs) };
}

export async function buildSideFiles() {
  const built = await Promise.all([
    buildSideFile(MCP_SDK, "export * from './core/mcp/sdk.ts';"),
    ...LIBRARIES.map((name) => buildSideFile(fileOf(name), entryOf(name))),
  ]);
  return { files: built.map(({ path, code }) => [path, code]), inputs: built.flatMap(({ inputs }) => inputs) };
}
