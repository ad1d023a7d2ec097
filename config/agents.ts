import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import type { Environment } from './environment.js';

const CLAUDE_IN_PROJECT = ['.claude/skills', '.claude/commands'];
const OTHERS_IN_PROJECT = ['.agents', '.codex', '.cursor', '.gemini', '.github', '.opencode'];
const OTHERS_IN_HOME = ['.agents', '.codex', '.copilot', '.cursor', '.gemini', '.openclaw', '.openclaw/workspace'];
const NOT_SEARCHED = new Set(['.git', 'node_modules']);
/** A home folder is no project, and walking all of one can take minutes. */
const LEVELS_BELOW_HOME = 3;

/** Claude Code's own skills and prompts, which have no files to scan. */
export const BUILT_IN_SKILLS: readonly string[] = [
  'batch',
  'claude-api',
  'code-review',
  'debug',
  'doctor',
  'fewer-permission-prompts',
  'init',
  'insights',
  'keybindings-help',
  'loop',
  'review',
  'run',
  'run-skill-generator',
  'schedule',
  'security-review',
  'simplify',
  'statusline',
  'update-config',
  'verify',
];

const homeOf = (env: Environment) => resolve(env.HOME || homedir());

function withParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // An agent runs as the same user, and cannot look there either.
    return [];
  }
}

/** The folders at or below `folder` that have a `.claude`. */
function nestedProjects(folder: string, levels: number): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const searched = levels > 0 && entry.isDirectory() && !NOT_SEARCHED.has(entry.name);
    const below = searched ? nestedProjects(join(folder, entry.name), levels - 1) : [];
    return entry.name.toLowerCase() === '.claude' ? [folder, ...below] : below;
  });
}

function claudeUserFolders(env: Environment): string[] {
  const bases = [env.CLAUDE_CONFIG_DIR || [], join(homeOf(env), '.claude')].flat();
  return bases.flatMap((base) => ['skills', 'commands', 'plugins/cache'].map((place) => resolve(base, place)));
}

/** Where Claude Code loads skills, commands and plugins from, when it works in `project`. Not all of them exist. */
function claudeFolders(project: string, env: Environment): string[] {
  const holdsHome = join(homeOf(env), sep).startsWith(join(project, sep));
  const projects = [...withParents(project), ...nestedProjects(project, holdsHome ? LEVELS_BELOW_HOME : Infinity)];
  const inProjects = projects.flatMap((folder) => CLAUDE_IN_PROJECT.map((place) => join(folder, place)));
  return [...new Set([...claudeUserFolders(env), ...inProjects])];
}

/** The same for a hook. Claude Code keeps its project's skills when it moves to another folder. */
export function hookFolders(cwd: string, env: Environment = process.env): string[] {
  const projects = new Set([cwd, resolve(env.CLAUDE_PROJECT_DIR || cwd)]);
  return [...new Set([...projects].flatMap((project) => claudeFolders(project, env)))];
}

/** The same for every agent. A folder that a variable moves is searched in both places: agents read each other's. */
export function agentFolders(project: string, env: Environment = process.env): string[] {
  const home = homeOf(env);
  const bases = [
    ...OTHERS_IN_HOME.map((name) => join(home, name)),
    ...[env.XDG_CONFIG_HOME || [], join(home, '.config')].flat().map((base) => join(base, 'opencode')),
    ...(env.CODEX_HOME ? [env.CODEX_HOME] : []),
    '/etc/codex',
    project,
    ...withParents(project).flatMap((folder) => OTHERS_IN_PROJECT.map((name) => join(folder, name))),
  ];
  return [...new Set([...claudeFolders(project, env), ...bases.map((base) => resolve(base, 'skills'))])];
}
