import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The path, then each folder above it. */
export const withParents = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];

/** Whether a path is that folder or lies below it, by their text alone. Both have `/`, and the empty path holds all. */
export const liesIn = (path: string, folder: string): boolean =>
  folder === '' || `${path}/`.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** The way from a folder down to a path, with `/`. Undefined when the path lies outside it. */
export function wayDown(folder: string, path: string): string | undefined {
  const parts = relative(folder, path).split(sep);
  return parts[0] === '..' || isAbsolute(parts.join(sep)) ? undefined : parts.join('/');
}

/** Where the links lead, as far as the path exists. */
export function followed(path: string): string {
  try {
    // Asked first, because an error costs ten times as much.
    if (existsSync(path)) return realpathSync.native(path);
  } catch {
    // It has gone since, or its real path is too long.
  }
  return dirname(path) === path ? path : join(followed(dirname(path)), basename(path));
}

/** Joined by hand for the second: `resolve` would cancel `link/..`, which the system follows. */
const locations = (path: string) => [resolve(path), followed(isAbsolute(path) ? path : process.cwd() + sep + path)];

/** Whether `path` is one of `folders` or lies below one, as written or through links. */
export function liesWithin(path: string, folders: readonly string[]): boolean {
  const inner = locations(path);
  return folders.flatMap(locations).some((folder) => inner.some((one) => wayDown(folder, one) !== undefined));
}

/** Not left to Git, which would take a committed folder that looks like a bare repository for one. */
export const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'));

/** The real path of the nearest repository that holds this one. */
export function rootAbove(path: string): string | undefined {
  const root = withParents(path).find(isRepository);
  return root && realpathSync.native(root);
}
