import { readFileSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { sha256Of } from '../../core/digest.js';
import { liesWithin } from '../../core/paths.js';
import { DATABASE_NAME, databaseIdentity, keepPrivate } from '../database.js';
import { readSettingsFile } from '../file.js';
import { configurationIn, isCode, isManifest, isPlainFile, manifestSettings } from '../search.js';
import { type Hashes, type TrustRecord, TrustRecords } from './records.js';

export const ABSENT = 'absent';

/** Of a `package.json`, only its settings count, or every new version would need trusting. */
function hashOf(file: string, isConfiguration: boolean): string {
  if (!isPlainFile(file)) return ABSENT;
  return sha256Of(isConfiguration && isManifest(file) ? JSON.stringify(manifestSettings(file)) : readFileSync(file));
}

/** A folder's configuration and database, held against what `svc trust` recorded of them. */
export class Folder {
  readonly path: string;
  readonly configuration: string | undefined;

  constructor(path: string) {
    this.path = realpathSync.native(path);
    this.configuration = configurationIn(this.path);
  }

  /** Checks the configuration, and runs none of its code. */
  async record(): Promise<TrustRecord> {
    const files = await this.hashes();
    const database = databaseIdentity(join(this.path, DATABASE_NAME));
    return { folder: this.path, trusted_at: new Date().toISOString(), files, database };
  }

  async trust(records: TrustRecords, servers: readonly string[] = []): Promise<TrustRecord> {
    keepPrivate(join(this.path, DATABASE_NAME));
    const record = { ...(await this.record()), servers };
    records.save(record);
    return record;
  }

  /** The first file that is not as it was trusted. */
  async changedFile({ files }: TrustRecord): Promise<string | undefined> {
    const { configuration, path } = this;
    if (configuration === undefined || isCode(configuration)) return undefined;
    // A configuration that somebody else wrote is not even parsed.
    const name = relative(path, configuration);
    if (files[name] !== hashOf(configuration, true)) return name;
    const now = await this.hashes();
    return Object.keys({ ...now, ...files }).find((file) => now[file] !== files[file]);
  }

  hasOtherDatabase({ database }: TrustRecord): boolean {
    const identity = databaseIdentity(join(this.path, DATABASE_NAME));
    return identity !== null && identity !== database;
  }

  private async hashes(): Promise<Hashes> {
    const { configuration, path } = this;
    if (configuration === undefined || isCode(configuration)) return {};
    const files = [configuration, ...(await this.filesNamedBy(configuration))];
    return Object.fromEntries(files.map((file) => [relative(path, file), hashOf(file, file === configuration)]));
  }

  private async filesNamedBy(configuration: string): Promise<string[]> {
    const { rules, scan, plugins = [] } = await readSettingsFile(configuration);
    // An absolute path to somewhere else is the machine's, and nothing that a pull could change.
    const comesWithIt = (written: string) => !isAbsolute(written) || liesWithin(written, [this.path]);
    const data = [rules?.files ?? [], scan?.baseline || []].flat().filter(comesWithIt);
    const used = plugins.map((entry) => (typeof entry === 'string' ? entry : entry.use)).filter(comesWithIt);
    const code = used.length > 0 ? (await import('./plugin-files.js')).pluginFiles(used, this.path) : [];
    return [...data.map((file) => resolve(this.path, file)), ...code];
  }
}

/** For a file that svc rewrites at the user's wish: the working directory, if trusted with it, stays so. */
export function keepingTrust(file: string, rewrite: () => void): void {
  const records = new TrustRecords();
  const [folder, before] = [realpathSync.native('.'), hashOf(file, false)];
  rewrite();
  const record = records.of(folder);
  const name = relative(folder, resolve(file));
  if (typeof record !== 'object' || record.files[name] !== before) return;
  records.save({ ...record, files: { ...record.files, [name]: hashOf(file, false) } });
}
