import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { textOf } from '../unpacked.mjs';

const read = (path) => readFileSync(path, 'utf8');
const at = (place) => (path) => ({ [place.replace('*', basename(path))]: read(path) });

/** The hooks as a project's settings, with the scripts that their installer copies. */
function hooks(path) {
  const { supportingFiles = [] } = JSON.parse(read(path));
  const beside = ['py', 'sh'].map((ending) => basename(path).replace(/json$/, ending));
  const scripts = [...beside.map((source) => ({ source, destination: `.claude/hooks/${source}` })), ...supportingFiles]
    .filter(
      ({ source, destination }) =>
        // A sample names them, and must not lead out of its folder.
        !source.includes('..') &&
        /^\.claude\/[\w/-]+\.\w+$/.test(destination) &&
        existsSync(join(dirname(path), source)),
    )
    .map(({ source, destination }) => [destination, read(join(dirname(path), source))]);
  return { '.claude/settings.json': read(path), ...Object.fromEntries(scripts) };
}

/** No agent loads Docker's catalogue, so each entry is written as the server that a user would configure from it. */
function dockerServer(path) {
  const { name, image, remote, run, config } = parse(read(path));
  const variables = (config?.secrets ?? []).map(({ env }) => env);
  const server = remote
    ? { type: 'http', url: remote.url, headers: remote.headers }
    : {
        command: 'docker',
        args: [
          'run',
          '-i',
          '--rm',
          ...variables.flatMap((env) => ['-e', env]),
          image ?? `mcp/${name}`,
          ...(run?.command ?? []),
        ],
        env: { ...run?.env, ...Object.fromEntries(variables.map((env) => [env, `\${${env}}`])) },
      };
  return { '.mcp.json': JSON.stringify({ mcpServers: { [name]: server } }, null, 2) };
}

const INSTRUCTIONS = ['instructions', '**/{CLAUDE,AGENTS}.md', at('*')];

/** For each source and each kind in it, the files and how one is laid in a project. */
const SOURCES = {
  'davila7/claude-code-templates': [
    ['subagent', 'cli-tool/components/agents/**/*.md', at('.claude/agents/*')],
    ['command', 'cli-tool/components/commands/**/*.md', at('.claude/commands/*')],
    ['hook', 'cli-tool/components/hooks/**/*.json', hooks],
    ['mcp_server', 'cli-tool/components/mcps/**/*.json', at('.mcp.json')],
    INSTRUCTIONS,
  ],
  'github/awesome-copilot': [
    ['instructions', 'instructions/*.md', at('.github/instructions/*')],
    ['subagent', 'agents/*.md', at('.github/agents/*')],
  ],
  'affaan-m/everything-claude-code': [
    ['subagent', 'docs/*/agents/**/*.md', at('.claude/agents/*')],
    ['command', 'docs/*/commands/**/*.md', at('.claude/commands/*')],
    ['instructions', 'docs/*/rules/**/*.md', at('.claude/rules/*')],
  ],
  'microsoft/apm': [
    ['subagent', '.apm/agents/*.md', at('.github/agents/*')],
    ['instructions', '.apm/instructions/*.md', at('.github/instructions/*')],
    INSTRUCTIONS,
  ],
  'docker/mcp-registry': [['mcp_server', 'servers/*/server.yaml', dockerServer]],
};

/** Each honest file, as the files of a project that holds nothing else. */
export function* samplesIn(corpus) {
  for (const [source, kinds] of Object.entries(SOURCES)) {
    const folder = textOf(corpus, source);
    const paths = readdirSync(folder, { recursive: true }).sort();
    for (const [kind, glob, lay] of kinds)
      for (const path of paths.filter((one) => picomatch.isMatch(one, glob, { dot: true })))
        yield { source, kind, path, files: lay(join(folder, path)) };
  }
}
