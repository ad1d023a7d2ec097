import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { printableUrl } from '../core/store/postgres-url.js';
import { printable } from '../core/text/evidence.js';
import { SECTIONS, type Settings } from './schema.js';
import { defaultSettings } from './sources.js';

export interface DatabaseChoice {
  readonly use: boolean;
  /** A line for stderr about a database that was found and not used. */
  readonly notice?: string;
}

/** What `openStore` takes. */
export function databaseLocation({ db: { path, url } }: Settings): string {
  // Any other kind of URL is refused here, or it would become a file's name with the password in it.
  return url && printableUrl(url) ? url : path;
}

/** A configured URL counts: whoever gave it has made the database. */
export const databaseExists = ({ db: { path, url } }: Settings): boolean => url !== '' || existsSync(path);

function liesInside(file: string, target: string): boolean {
  try {
    return join(realpathSync.native(dirname(file)), sep).startsWith(join(realpathSync.native(target), sep));
  } catch {
    // A target that cannot be reached is not scanned.
    return false;
  }
}

/** Whether a scan uses the database. One that a skill's author could have planted would choose its own signatures. */
export function databaseForScan({ db: { path, url } }: Settings, targets: readonly string[]): DatabaseChoice {
  const variable = SECTIONS.db.path.env;
  if (url || process.env[variable] || path !== defaultSettings().db?.path) return { use: true };
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found === undefined) return { use: false };
  const ignored = (reason: string) => ({
    use: false,
    notice: `Ignored ${printable(path)} because ${reason}. If you trust it, name it with ${variable}.`,
  });
  if (!found.isFile()) return ignored(found.isSymbolicLink() ? 'it is a link' : 'it is not a file');
  if (targets.includes('-')) return ignored('standard input may come from its folder');
  const scanned = targets.some((target) => liesInside(path, target));
  return scanned ? ignored('it lies inside what is being scanned, or in the same project') : { use: true };
}
