import { isAbsolute } from 'node:path';
import { accountHome } from './account.js';
import { isRepository, liesWithin, withParents } from './paths.js';

/** Tells a path that cannot have come with the project. The user's real home is no project, even when they work there. */
export function outsideProject(cwd: string, env: NodeJS.ProcessEnv): (path: string | undefined) => boolean {
  const home = accountHome();
  const folders = [cwd, env.CLAUDE_PROJECT_DIR || cwd]
    .flatMap((folder) => [folder, ...withParents(folder).filter(isRepository)])
    .filter((folder) => home === undefined || !liesWithin(home, [folder]));
  return (path) => !!path && isAbsolute(path) && !liesWithin(path, folders);
}
