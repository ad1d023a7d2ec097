import { posix } from 'node:path';
import { Repository } from '../git/repository.js';
import { rootAbove } from '../paths.js';
import type { Ground } from './reach.js';
import { DISK } from './volume.js';

/** Whether Git ignores this file and does not track it, so that no clone or pull can have brought it. */
export function isKeptOutOfGit(real: string, { volume, catalog }: Ground): boolean {
  const root = volume === DISK ? rootAbove(posix.dirname(real)) : undefined;
  if (root === undefined) return false;
  try {
    const ignored = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', real];
    return new Repository(root, catalog.variables).records(ignored).length > 0;
  } catch {
    // It then counts as the project's, which is the stricter course.
    return false;
  }
}
