import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, posix, resolve } from 'node:path';
import { liesIn } from '../../core/paths.js';
import { writeWhole } from '../../core/write-whole.js';
import type { Environment } from '../environment.js';
import type { GatedAgent } from '../hook-entries.js';
import { FOLDER_VARIABLES } from '../hook-environment.js';

const MAX_SIZE = 1024 * 1024;

/** Where a path of the agent's that starts with `~/` lies for this user. The nearest variable that is set moves it. */
function located(path: string, { moved = {} }: GatedAgent, env: Environment): string {
  for (const [from, to] of Object.entries(moved).sort(([a], [b]) => b.length - a.length)) {
    const [, name = '', rest] = /^\$(\w+)(.*)/.exec(to) ?? [];
    if (env[name] && liesIn(path, from)) return resolve(env[name] + rest + path.slice(from.length));
  }
  return join(env.HOME || homedir(), path.slice(1));
}

export const settingsFileOf = (agent: GatedAgent, env: Environment = process.env): string =>
  located(agent.gate.settings.file, agent, env);

/** Whether the agent has its own folder here. */
export function isSetUp(agent: GatedAgent, env: Environment = process.env): boolean {
  const { file } = agent.gate.settings;
  // Such a folder as `~/.config` is everybody's.
  const own = Object.entries(agent.moved ?? {}).filter(([, to]) => !FOLDER_VARIABLES.includes(to.slice(1)));
  const places = [posix.dirname(file), ...own.map(([place]) => place).filter((place) => liesIn(file, place))];
  return places.some((place) => fs.existsSync(located(place, agent, env)));
}

/** Where a write must go so that a link stays one, even if it leads to nothing yet. */
export function behindLinks(path: string): string {
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
  return behindLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

/** The text with its byte order mark, so that writing it gives the same bytes. */
export function readSettings(file: string): string | undefined {
  const status = fs.statSync(file, { throwIfNoEntry: false });
  if (status === undefined) return undefined;
  if (!status.isFile()) throw new Error('it is not a file');
  if (status.size > MAX_SIZE) throw new Error(`it is larger than ${MAX_SIZE} bytes`);
  const bytes = fs.readFileSync(file);
  const text = bytes.toString();
  if (Buffer.from(text).equals(bytes)) return text;
  const line = text.slice(0, text.indexOf('\uFFFD')).split(/\r\n|[\r\n]/).length;
  throw new Error(`line ${line}: it is not UTF-8; save it as UTF-8`);
}

/** Mode and owner stay. */
export function writeSettings(file: string, text: string): void {
  const old = fs.statSync(file, { throwIfNoEntry: false });
  // Renaming would replace a file that the user has made read-only.
  if (old) fs.accessSync(file, fs.constants.W_OK);
  else fs.mkdirSync(dirname(file), { recursive: true });
  const place = (draft: string) => {
    if (old) {
      fs.chownSync(draft, old.uid, old.gid);
      fs.chmodSync(draft, old.mode);
    }
    fs.renameSync(draft, file);
  };
  writeWhole(file, text, { place });
}
