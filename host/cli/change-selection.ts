import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { repositoryOfScan } from '../../config/repository.js';
import { changedSkills } from '../../core/git/changed-skills.js';
import { changesSince, listedChanges } from '../../core/git/changes.js';
import { InputError } from '../../core/input-error.js';
import { wayDown } from '../../core/paths.js';
import { isAddress } from '../../core/remote/address.js';
import type { Discovery } from '../../core/skill/discover.js';

interface Flags {
  /** Without it, the targets are themselves the changed files. */
  readonly changedSince?: string;
  readonly changedFiles: boolean;
  readonly targets: readonly string[];
  readonly exclude: readonly string[];
}

/** The skills under `paths` that `--changed-since` or `--changed-files` selects. */
export async function discoverChanged(
  { changedSince, changedFiles, targets, exclude }: Flags,
  paths: readonly string[],
  discover: () => Promise<Discovery>,
): Promise<Discovery> {
  if (changedFiles && changedSince !== undefined) {
    throw new InputError('invalid', 'give --changed-since or --changed-files, not both');
  }
  const repository = repositoryOfScan(paths);
  const inside = (path: string) => wayDown(repository.root, path) !== undefined;
  const tracked = (path: string) => inside(resolve(path)) || (existsSync(path) && inside(realpathSync.native(path)));
  const stranger = targets.find((target) => target === '-' || isAddress(target) || !tracked(target));
  if (stranger !== undefined) {
    throw new InputError('invalid', `${stranger} is not a path in ${repository.root}, so its changes are unknown`);
  }
  const changes =
    changedSince === undefined
      ? listedChanges(
          repository,
          targets.map((file) => resolve(file)),
        )
      : changesSince(repository, repository.mergeBase(changedSince));
  return changedSkills(await discover(), changes, paths, exclude);
}
