import { delimiter, join } from 'node:path';
import { accountHome } from '../core/account.js';
import { LOCK_NAME } from '../core/lock/lock.js';
import { outsideProject } from '../core/project-folders.js';
import { DATABASE_NAME } from './database.js';
import { cacheFolder, configFolder, dataFolder, type Environment, stateFolder } from './environment.js';
import { configurationIn, isPlainFile, OWN_PLACES } from './search.js';

/** The variables that say where the user's folders are. */
export const FOLDER_VARIABLES = [
  'HOME',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
  'XDG_CACHE_HOME',
  'APPDATA',
  'LOCALAPPDATA',
];

export interface Confined {
  /** `SVC_SERVER_URL` was set. Its value may be the project's, so it is neither used nor shown. */
  readonly expectsServer: boolean;
  /** Whether the variables led to a configuration or lock, and to a database, inside the project. */
  readonly movedConfiguration: boolean;
  readonly movedDatabase: boolean;
}

/**
 * A project's settings can give the hook any variable, and svc, Node and the libraries each read their own. So this
 * empties the process's environment, but for `PATH` and the user's folders where those lie outside the project.
 */
export function confineEnvironment(cwd: string): Confined {
  const given: Environment = { ...process.env };
  const home = accountHome();
  const isOutside = outsideProject(cwd, given);
  // The user may link their usual folder to a repository of dotfiles, and no project can do that for them.
  const isMoved = (folderOf: (env: Environment) => string, env: Environment, path = folderOf(env)) =>
    !isOutside(path) && (home === undefined || folderOf(env) !== folderOf({ HOME: home }));

  const staysOutside = (name: string) => {
    const alone = { HOME: given.HOME, [name]: given[name] };
    const moved = [configFolder, dataFolder, stateFolder, cacheFolder].filter(
      (folderOf) => name === 'HOME' || folderOf(alone) !== folderOf({ HOME: given.HOME }),
    );
    return given[name] && moved.every((folderOf) => !isMoved(folderOf, alone));
  };
  const kept = {
    // Without HOME, Node asks the system.
    ...Object.fromEntries(FOLDER_VARIABLES.filter(staysOutside).map((name) => [name, given[name]])),
    PATH: (given.PATH ?? '').split(delimiter).filter(isOutside).join(delimiter),
    // Windows cannot open a socket without it.
    ...(process.env.SystemRoot && { SystemRoot: process.env.SystemRoot }),
  };
  const configuration = configurationIn(configFolder(given), [...OWN_PLACES, LOCK_NAME]);
  const database = join(dataFolder(given), DATABASE_NAME);
  const confined = {
    expectsServer: Boolean(given.SVC_SERVER_URL?.trim()),
    movedConfiguration: configuration !== undefined && isMoved(configFolder, given, configuration),
    movedDatabase: isPlainFile(database) && isMoved(dataFolder, given, database),
  };

  for (const name of Object.keys(given)) delete process.env[name];
  Object.assign(process.env, kept);
  return confined;
}
