import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256Of } from '../../core/digest.js';
import { InputError } from '../../core/input-error.js';
import { causeOf } from '../../core/skill/member.js';
import { printable } from '../../core/text/evidence.js';
import { writeWhole } from '../../core/write-whole.js';
import { dataFolder, type Environment } from '../environment.js';
import { isPlainFile } from '../search.js';

/** A SHA-256 for each path from the folder. */
export type Hashes = Readonly<Record<string, string>>;

export interface TrustRecord {
  /** With no link in it. */
  readonly folder: string;
  readonly trusted_at: string;
  /** The configuration, and each file that it names or loads. */
  readonly files: Hashes;
  /** The `databaseIdentity` of the folder's database. */
  readonly database: string | null;
  /** The digests of the MCP servers that `--connect` may start for it. */
  readonly servers?: readonly string[];
}

function parsed(file: string): TrustRecord | 'damaged' {
  try {
    const { folder, trusted_at, files, database, servers = [] } = JSON.parse(readFileSync(file, 'utf8'));
    const texts = [folder, trusted_at, database ?? '', ...Object.values(files), ...servers.values()];
    return texts.every((text) => typeof text === 'string')
      ? { folder, trusted_at, files, database, servers }
      : 'damaged';
  } catch {
    return 'damaged';
  }
}

/** A file for each folder, replaced whole. So writers need no lock, and a damaged record costs only its own folder. */
export class TrustRecords {
  readonly place: string;

  constructor(env: Environment = process.env) {
    this.place = join(dataFolder(env), 'trusted');
  }

  of(folder: string): TrustRecord | 'damaged' | undefined {
    const file = this.fileOf(folder);
    return isPlainFile(file) ? parsed(file) : undefined;
  }

  all(): { readonly records: TrustRecord[]; readonly damaged: string[] } {
    const files = this.names().map((name) => join(this.place, name));
    const read = files.map(parsed);
    return {
      records: read.filter((record) => record !== 'damaged').sort((a, b) => (a.folder < b.folder ? -1 : 1)),
      damaged: files.filter((_, index) => read[index] === 'damaged'),
    };
  }

  save(record: TrustRecord): void {
    this.replace(this.fileOf(record.folder), `${JSON.stringify(record, null, 2)}\n`);
  }

  /** Where the folder's lock is kept as it was trusted. */
  lockOf(folder: string): string {
    return join(this.place, `${sha256Of(folder)}.lock`);
  }

  replace(file: string, content: string | Uint8Array): void {
    try {
      mkdirSync(this.place, { recursive: true, mode: 0o700 });
      writeWhole(file, content);
    } catch (error) {
      throw new InputError('invalid', printable(`${this.place} cannot be written: ${causeOf(error)}`));
    }
  }

  /** False if there was none. */
  remove(folder: string): boolean {
    if (this.of(folder) === undefined) return false;
    for (const file of [this.fileOf(folder), this.lockOf(folder)]) rmSync(file, { force: true });
    return true;
  }

  private names(): string[] {
    try {
      return readdirSync(this.place).filter((name) => name.endsWith('.json'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      throw new InputError('invalid', printable(`${this.place} cannot be read: ${causeOf(error)}`));
    }
  }

  private fileOf(folder: string): string {
    return join(this.place, `${sha256Of(folder)}.json`);
  }
}
