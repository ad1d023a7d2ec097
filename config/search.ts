import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decodeBytes } from '../core/text/decode-bytes.js';

const DATA = ['.json', '.yaml', '.yml'];
const CODE = ['.js', '.cjs', '.mjs', '.ts'];
const named = (stem: string, extensions: readonly string[]) => extensions.map((extension) => stem + extension);

export const PROJECT_PLACES = [
  ...named('svc.config', DATA),
  ...named('.svcrc', ['', ...DATA]),
  'package.json',
  ...named('svc.config', CODE),
  ...named('.svcrc', CODE),
];
/** In the user's folder, and in the system's. */
export const OWN_PLACES = named('config', ['', ...DATA, ...CODE]);
/** On Windows, any user can make a folder of this name. */
export const SYSTEM_FOLDER = process.platform === 'win32' ? null : '/etc/svc';
const MAX_MANIFEST_SIZE = 1024 * 1024;

/** The `svc` key of a `package.json`. The folder may be hostile, so any fault means that there is none. */
export function manifestSettings(file: string): unknown {
  try {
    return statSync(file).size <= MAX_MANIFEST_SIZE ? JSON.parse(decodeBytes(readFileSync(file))).svc : undefined;
  } catch {
    return undefined;
  }
}

/** Opening anything else, such as a pipe, could wait for ever. */
export function isPlainFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}

export const isManifest = (file: string): boolean => basename(file) === 'package.json';

export const isCode = (file: string): boolean => CODE.some((extension) => file.endsWith(extension));

export function configurationIn(folder: string, places: readonly string[] = PROJECT_PLACES): string | undefined {
  return places
    .map((place) => join(folder, place))
    .find((file) => isPlainFile(file) && (!isManifest(file) || manifestSettings(file) !== undefined));
}

const NAME_IT = 'If you trust it, name it with --config.';

export const codeNotice = (file: string): string => `Ignored ${file} because it is code. ${NAME_IT}`;
