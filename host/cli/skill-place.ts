import { existsSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { isPlainFile } from '../../config/search.js';
import type { Scan } from '../../core/findings/scan.js';
import { followed, rootAbove, wayDown } from '../../core/paths.js';
import { rootBeyondTarget } from '../../core/reports/component.js';
import type { SkillPlace } from '../../core/reports/sarif/location.js';
import { isEntryName } from '../../core/skill/from-files.js';

/** An address's scheme, or a registry's id. */
const REMOTE = /^[a-z][\w-]+:\/*/i;

/**
 * A target as code scanning knows it: from the root of the repository we stand in, else of the target's own,
 * else from the working directory. Outside all three it stays absolute.
 */
function repositoryPath(target: string): string {
  const path = followed(resolve(target));
  const inside = [rootAbove(process.cwd()), rootAbove(path), process.cwd()]
    .map((root) => root && wayDown(root, path))
    .find((way) => way !== undefined);
  return inside ?? path.split(sep).join('/');
}

export function skillPlace(scan: Scan): SkillPlace {
  const root = rootBeyondTarget(scan);
  return root === undefined ? placeOf(scan.target, scan.kind ?? 'skill') : placeOf(root, 'plugin');
}

/** A `plugin` is any folder, or an archive of one. */
function placeOf(target: string, kind: SkillPlace['kind']): SkillPlace {
  // Standard input has no place, so its files go by their own names.
  if (target === '-') return { path: '', kind: 'skill' };
  if (REMOTE.test(target) && !existsSync(target)) return { path: target.replace(REMOTE, ''), kind };
  if (kind === 'skill' && isEntryName(basename(target)) && isPlainFile(target)) {
    return { path: repositoryPath(dirname(target)), kind };
  }
  const packed = (kind === 'skill' || kind === 'plugin') && isPlainFile(target);
  return { path: repositoryPath(target) + (packed ? '!' : ''), kind };
}
