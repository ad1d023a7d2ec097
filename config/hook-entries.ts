import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { accountHome } from '../core/account.js';
import type { Cataloger } from '../core/setup/cataloger.js';
import { fillIn } from '../core/setup/fill-in.js';
import type { Gate, GateObject } from '../core/setup/gate.js';
import { shellWord } from '../core/shell-word.js';
import type { Environment } from './environment.js';
import { FOLDER_VARIABLES } from './hook-environment.js';

/** The agent of a hook that names none. */
export const DEFAULT_AGENT = 'claude-code';

export interface GatedAgent extends Pick<Cataloger, 'moved'> {
  readonly id: string;
  readonly gate: Gate;
}

const PINNED = [...FOLDER_VARIABLES, 'NODE_EXTRA_CA_CERTS', 'SystemRoot'];

/** Agents go on when a hook is missing or killed, and some even on status 2 unless it comes with a reason. */
const OR_BLOCK = `|| { [ $? = 2 ] || echo 'svc blocked this: its hook did not run to the end.' >&2; exit 2; }`;

/** A variable that is passed on may be the project's by then, so the user's own value goes into a flag. */
function movedFlags({ moved = {} }: GatedAgent, env: Environment): string[] {
  const names = new Set(Object.values(moved).flatMap((place) => /^\$(\w+)/.exec(place)?.[1] ?? []));
  return [...names].flatMap((name) => {
    const path = env[name];
    return path && !PINNED.includes(name) ? ['--moved', `${name}=${resolve(path)}`] : [];
  });
}

/**
 * The entries for an agent's settings, which run this svc's hook on this Node, with the folders that `env` gives. Node
 * reads some variables before any code of ours runs, so only the command can keep a project's from it.
 */
export function hookEntries(agent: GatedAgent, flags: readonly string[], env: Environment = process.env): GateObject {
  const { entries, variables } = agent.gate.settings;
  const own: Environment = { ...env, HOME: env.HOME || homedir() };
  const pinned = PINNED.map((name) => [name, own[name] ?? ''] as const).filter(([, path]) => isAbsolute(path));
  const main = join(createRequire(import.meta.url).resolve('svc-scanner/package.json'), '../dist/host/cli/main.js');
  const file = env.SVC_CONFIG;
  const words = [
    main,
    'hook',
    ...(agent.id === DEFAULT_AGENT ? [] : ['--agent', agent.id]),
    ...(file && !flags.some((flag) => /^--config(?:=|$)/.test(flag)) ? ['--config', resolve(file)] : []),
    ...movedFlags(agent, env),
    ...flags,
  ];
  // Without HOME, Node asks the system. So one entry serves every user, and one approval covers all their copies.
  const spelled = pinned.filter(([name, path]) => name !== 'HOME' || path !== accountHome());
  const command = [
    '/usr/bin/env -i',
    ...spelled.map(([name, path]) => `${name}=${shellWord(path)}`),
    ...(variables ? [...variables, 'SVC_SERVER_URL'] : []).map((name) => `${name}="$${name}"`),
    ...[process.execPath, ...words].map((word) => shellWord(word)),
    OR_BLOCK,
  ].join(' ');
  const parts = { $PROGRAM: process.execPath, $ARGUMENTS: words, $VARIABLES: Object.fromEntries(pinned) };
  return fillIn(entries, { $COMMAND: command, ...parts }) as GateObject;
}

/** The `SVC_*` variables that hold for other commands and will not for that one. */
export const variablesLostToHook = (env: Environment = process.env): string[] =>
  Object.keys(env).filter((name) => name.startsWith('SVC_') && name !== 'SVC_CONFIG' && env[name]);
