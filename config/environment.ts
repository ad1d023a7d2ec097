import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

export function wantsColour(stream: { readonly isTTY?: boolean }, env: Environment = process.env): boolean {
  return stream.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';
}

export function stateFolder(env: Environment = process.env): string {
  const base = [env.XDG_STATE_HOME, env.LOCALAPPDATA].find((folder) => folder && isAbsolute(folder));
  return join(base ?? join(env.HOME || homedir(), '.local', 'state'), 'svc');
}
