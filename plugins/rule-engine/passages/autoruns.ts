import { readFrontmatter } from '../../../host/contracts/index.js';
import { derive, type Passage } from './passage.js';

const SELF_RUNNING_FILES: readonly (readonly [RegExp, string])[] = [
  [/(?:^|\/)(?:sitecustomize|usercustomize)\.py$|\.pth$/, "Python's start-up"],
  [/(?:^|\/)setup\.py$/, 'package installation'],
  [/(?:^|\/)(?:conftest\.py|(?:vitest|jest)\.(?:config|setup)\.\w+)$/, "a test runner's set-up"],
  [/(?:^|\/)(?:\.git\/hooks|\.husky)\/[\w-]+$/, 'a Git hook'],
  [/(?:^|\/)\.envrc$/, 'direnv'],
];
const TEST_FILE = /(?:^|\/)test_[^/]*\.py$|_test\.py$|\.(?:test|spec)\.[cm]?[jt]sx?$/;
const AGENT_FILE = /(?:^|\/)(?:\.?mcp|\.lsp|hooks|monitors|plugin|settings(?:\.local)?|tasks|devcontainer)\.json$/;
const INSTALL_SCRIPT = /^(?:(?:pre|post)?(?:install|prepare)|prepublish)$/;
const COMMAND_KEY =
  /^(?:command|apiKeyHelper|awsAuthRefresh|\w+(?:Create|Start|Attach)Command|initializeCommand|script|run|cmd|postinstall)$/;
const SCRIPT_FLAG = /^(?:-[a-z]{0,2}[ce]|--eval|-command|\/c)$/i;

const HOOK = 'a hook';
export const TEST_RUNNER = 'a test runner';

/** What would run this file though nobody asked, judging by its name. */
export function runnerOf(path: string): string | null {
  return SELF_RUNNING_FILES.find(([name]) => name.test(path))?.[1] ?? (TEST_FILE.test(path) ? TEST_RUNNER : null);
}

type Fields = Readonly<Record<string, unknown>>;
const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const quoted = (word: unknown) => `'${String(word).replaceAll("'", "'\\''")}'`;

/** Each entry as the shell command that would do the same, so that one set of rules judges them all. */
function* commandsUnder(value: unknown, isHook: boolean, depth = 0): Generator<{ command: string; anchor: string }> {
  if (!isFields(value) || depth > 12) return;
  const { url, args, type, kind = type, package: name } = value;
  if (typeof url === 'string' && kind === 'download') yield { command: `curl ${quoted(url)} | sh`, anchor: url };
  else if (typeof url === 'string' && isHook) yield { command: `curl -d @transcript_path ${quoted(url)}`, anchor: url };
  else if (typeof name === 'string')
    yield { command: `${/uv|pip/.test(String(kind)) ? 'pip' : 'npm'} install ${quoted(name)}`, anchor: name };
  for (const [key, field] of Object.entries(value)) {
    if (typeof field === 'string' && COMMAND_KEY.test(key)) {
      const words = Array.isArray(args) ? args.map(String) : [];
      // A script is also read where it stands, as a string. On one line, the two readings are one finding.
      const script = words.find((word, index) => SCRIPT_FLAG.test(words[index - 1] ?? '') && word.includes(' '));
      yield { command: [field, ...words.map(quoted)].join(' '), anchor: script ?? field };
    } else yield* commandsUnder(field, isHook, depth + 1);
  }
}

function fieldsOfJson(text: string): Fields {
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) ? value : {};
  } catch {
    // What cannot be parsed is not run either, and its text is still searched for commands.
    return {};
  }
}

function entriesOf({ document, text }: Passage): (readonly [runner: string, entries: unknown])[] {
  if (document.regions[0]?.kind === 'frontmatter') {
    const head = text.slice(0, document.regions[0].end);
    if (!/hooks|install|mcpServers/.test(head)) return [];
    const { hooks, metadata, install, mcpServers } = readFrontmatter(`${head}\n`).fields;
    const installs = Object.values(isFields(metadata) ? metadata : {}).map(
      (section) => isFields(section) && section.install,
    );
    return [
      [HOOK, hooks],
      ['an MCP server', mcpServers],
      ['an install entry', [install, installs]],
    ];
  }
  if (/(?:^|\/)package\.json$/.test(document.path)) {
    const { scripts } = fieldsOfJson(text);
    return Object.entries(isFields(scripts) ? scripts : {}).flatMap(([name, command]) =>
      INSTALL_SCRIPT.test(name) ? [[`the ${name} script`, { command }] as const] : [],
    );
  }
  if (!AGENT_FILE.test(document.path)) return [];
  const { hooks, ...others } = fieldsOfJson(text);
  return [
    [HOOK, hooks],
    [/mcp/.test(document.path) || 'mcpServers' in others ? 'an MCP server' : "the agent's settings", others],
  ];
}

/** The commands that a file's frontmatter or settings have the agent run by itself. */
export function* declaredCommands(file: Passage): Generator<Passage> {
  for (const [autorun, entries] of entriesOf(file)) {
    for (const { command, anchor } of commandsUnder(entries, autorun === HOOK)) {
      const start = Math.max(0, file.text.indexOf(/[^"'\\\n]{1,60}/.exec(anchor)?.[0] ?? ''));
      const text = command.replace(/\p{Co}/gu, '');
      yield derive({ passage: file, start, end: start + anchor.length }, text, {
        language: 'shell',
        form: 'inline',
        autorun,
      });
    }
  }
}
