import { existsSync, lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/input-error.js';
import { LOCK_NAME } from '../../core/lock/lock.js';
import { isRepository, liesWithin, withParents } from '../../core/paths.js';
import { printable } from '../../core/text/evidence.js';
import { configFolder, dataFolder, type Environment } from '../environment.js';
import { TRUST_IT } from '../places.js';
import type { LockPlace } from './place.js';

/** What a command says of locks. */
export interface LockRequest {
  /** `--lock`. */
  readonly named?: string;
  /** The named one is about to be written, so it need not exist. */
  readonly creating?: boolean;
  /** They count although the command is one that manages. */
  readonly always?: boolean;
  /** The hook's project: it takes nothing else from there. */
  readonly project?: string;
}

interface Standpoint extends LockRequest {
  readonly cwd: string;
  readonly env: Environment;
  readonly scanned: readonly string[];
  readonly systemFolder: string | null;
  /** With `--policy-from`, which finds the repository's locks itself. */
  readonly commit?: string;
  /** Whether a file of the user's has come with what is scanned. */
  isScanned(file: string): boolean;
}

export const userLock = (env: Environment = process.env): string => join(configFolder(env), LOCK_NAME);

/** A link to nothing, or a file that may not be looked at, is a lock that cannot be read. */
export function isThere(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOTDIR';
  }
}

/** One that is missing is never taken for an empty one. */
export function namedLock(file: string, creating = false): LockPlace {
  if (creating || isThere(file)) return { authority: 'project', file };
  throw new InputError('missing', printable(`there is no lock ${file}; "svc approve --lock" makes one`));
}

/** From the folder up to the top of its repository. */
function foldersOf(project: string): string[] {
  const folders = withParents(project);
  return folders.slice(0, Math.max(0, folders.findIndex(isRepository)) + 1);
}

/** The lock as it was trusted holds until the next is, or to change or delete it would lift every pin. */
async function projectLocks({ project, env, scanned }: Standpoint, taken: readonly LockPlace[], notices: string[]) {
  const files = (project === undefined ? [] : foldersOf(project))
    .map((folder) => join(folder, LOCK_NAME))
    .filter((file) => !taken.some((place) => liesWithin(place.file, [file])));
  if (!existsSync(join(dataFolder(env), 'trusted')) && !files.some(isThere)) return [];
  const { TrustedLocks } = await import('../trust/locks.js');
  const trusted = new TrustedLocks(env);
  return files.flatMap((file): LockPlace[] => {
    const copy = trusted.copyOf(file);
    const isPlanted = copy !== undefined && liesWithin(copy, scanned) && !trusted.isInOwnHome(scanned);
    if (copy === undefined || isPlanted) {
      const why = isPlanted ? 'the records of trust lie inside what is being scanned' : 'it is not trusted';
      if (isThere(file)) notices.push(`Ignored ${file} because ${why}. ${TRUST_IT}`);
      return [];
    }
    if (!trusted.isAsTrusted(file)) {
      notices.push(`Ignored ${file} because it has changed since you trusted it; that version holds. ${TRUST_IT}`);
    }
    return [{ authority: 'project', file, copy }];
  });
}

/** The locks that a judging command enforces, and what stderr is to hear of the others. */
export async function findLocks(at: Standpoint): Promise<{ locks: LockPlace[]; notices: string[] }> {
  const own: LockPlace[] = [
    ...(at.systemFolder === null ? [] : [{ authority: 'system', file: join(at.systemFolder, LOCK_NAME) } as const]),
    { authority: 'user', file: userLock(at.env) },
  ];
  const locks = own.filter(({ authority, file }) => isThere(file) && (authority !== 'user' || !at.isScanned(file)));
  const notices: string[] = [];
  if (at.commit !== undefined) return { locks, notices };
  if (at.named !== undefined) {
    const file = resolve(at.cwd, at.named);
    const named = namedLock(file, at.creating);
    const place = own.find((one) => liesWithin(one.file, [file]) && liesWithin(file, [one.file]));
    if (place === undefined || !locks.includes(place)) locks.push(place ?? named);
  }
  return { locks: [...locks, ...(await projectLocks(at, [...own, ...locks], notices))], notices };
}
