import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

export function wantsColour(stream: { readonly isTTY?: boolean }, env: Environment = process.env): boolean {
  return stream.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';
}

function userFolder(named: readonly (string | undefined)[], usual: string, env: Environment): string {
  const base = named.find((folder) => folder && isAbsolute(folder));
  return join(base ?? join(env.HOME || homedir(), usual), 'svc');
}

export const configFolder = (env: Environment = process.env): string =>
  userFolder([env.XDG_CONFIG_HOME, env.APPDATA], '.config', env);

/** For what cannot be made again. */
export const dataFolder = (env: Environment = process.env): string =>
  userFolder([env.XDG_DATA_HOME, env.LOCALAPPDATA], '.local/share', env);

export const stateFolder = (env: Environment = process.env): string =>
  userFolder([env.XDG_STATE_HOME, env.LOCALAPPDATA], '.local/state', env);

export const cacheFolder = (env: Environment = process.env): string =>
  userFolder([env.XDG_CACHE_HOME, env.LOCALAPPDATA], '.cache', env);

/** For the variables that move an agent's folders. */
export const agentVariables = (): Environment => ({ ...process.env });

/** The Python SDK runs the command in an empty folder, and names the caller's. */
export const projectFolder = (): string => resolve(process.env.SVC_PROJECT || '.');
