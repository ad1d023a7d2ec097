import { dirname, resolve } from 'node:path';
import { projectFolder } from '../../config/environment.js';
import { splitKey } from '../../config/lock/names.js';
import { isPlainFile } from '../../config/search.js';
import { liesWithin } from '../../core/paths.js';
import { discoverInstalled } from '../../core/setup/installed.js';
import type { SearchOptions, SkillSource } from '../../core/skill/discover.js';

/** What agents load from a file, or from `FILE#KEY`. Scanned as a plain file, it would have another content hash. */
export async function loadedFrom(path: string, options: () => Promise<SearchOptions>): Promise<SkillSource[]> {
  const [file, key] = splitKey(path);
  if (!isPlainFile(file)) return [];
  const folder = dirname(resolve(file));
  const where = { projects: [projectFolder(), folder, dirname(folder)], shallow: true };
  const { sources } = await discoverInstalled(where, await options());
  return sources.filter(
    ({ target, placement }) =>
      placement && liesWithin(placement.location, [file]) && (key === '' || target === placement.location + key),
  );
}
