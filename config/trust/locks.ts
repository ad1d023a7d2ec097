import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { accountHome } from '../../core/account.js';
import { LOCK_NAME } from '../../core/lock/lock.js';
import { liesWithin } from '../../core/paths.js';
import { dataFolder, type Environment } from '../environment.js';
import { isPlainFile } from '../search.js';
import { TrustRecords } from './records.js';

const contentOf = (file: string) => (isPlainFile(file) ? readFileSync(file) : undefined);

/** A copy of each project's lock as it was trusted, beside the record of its folder. */
export class TrustedLocks {
  readonly #records: TrustRecords;

  constructor(private readonly env: Environment = process.env) {
    this.#records = new TrustRecords(env);
  }

  copyOf(file: string): string | undefined {
    const folder = this.#folderOf(file);
    const copy = folder && this.#records.lockOf(folder);
    return copy && isPlainFile(copy) ? copy : undefined;
  }

  /** Also when the folder is trusted, and has had no lock. */
  isAsTrusted(file: string): boolean {
    const folder = this.#folderOf(file);
    if (folder === undefined) return false;
    const [now, then] = [file, this.#records.lockOf(folder)].map(contentOf);
    return now && then ? now.equals(then) : now === then;
  }

  /** With no content, the folder is trusted to have no lock. */
  trust(file: string, content: Uint8Array | string | undefined = contentOf(file)): void {
    const folder = this.#folderOf(file);
    if (folder === undefined) return;
    if (content === undefined) rmSync(this.#records.lockOf(folder), { force: true });
    else this.#records.replace(this.#records.lockOf(folder), content);
  }

  /** To scan one's real home is not to have brought the records along. */
  isInOwnHome(scanned: readonly string[]): boolean {
    const HOME = accountHome();
    return HOME !== undefined && dataFolder({ HOME }) === dataFolder(this.env) && liesWithin(HOME, scanned);
  }

  /** Undefined unless this is the lock of a trusted folder. */
  #folderOf(file: string): string | undefined {
    if (basename(file) !== LOCK_NAME || !existsSync(dirname(file))) return undefined;
    const folder = realpathSync.native(dirname(file));
    return typeof this.#records.of(folder) === 'object' ? folder : undefined;
  }
}
