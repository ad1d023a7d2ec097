import { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256Of } from '../../digest.js';
import { jsonFields, jsonString } from '../../remote/json.js';
import { writeWhole } from '../../write-whole.js';
import { type Fingerprints, fingerprintsIn } from './fingerprints.js';
import type { Origin } from './origin.js';

/** What one install wrote in a skill's folder. */
export interface Installed {
  readonly origin: Origin;
  readonly files: Fingerprints;
}

/** Through links, so that every way to write `--to` finds the same record. */
const placeOf = (home: string) => join(realpathSync.native(dirname(home)), basename(home));

/**
 * What svc has installed, a file for each skill's folder. They lie outside the skills, where no source can bring one
 * along. A record holds one version, or the old and the new while an update is under way.
 */
export class InstallRecords {
  constructor(readonly folder: string) {}

  /** None for a missing or damaged record, which makes every file the user's. */
  read(home: string): Installed[] {
    try {
      const { versions } = jsonFields(JSON.parse(readFileSync(this.fileFor(home), 'utf8')));
      return (Array.isArray(versions) ? versions : []).map(jsonFields).map(({ source, source_id, files }) => ({
        origin: { id: jsonString(source_id), shown: String(source) },
        files: fingerprintsIn(files),
      }));
    } catch {
      return [];
    }
  }

  write(home: string, installed: readonly Installed[]): void {
    const versions = installed.map(({ origin, files }) => ({
      source: origin.shown,
      source_id: origin.id,
      files: Object.fromEntries(files),
    }));
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeWhole(this.fileFor(home), JSON.stringify({ path: placeOf(home), versions }));
  }

  private fileFor(home: string): string {
    return join(this.folder, `${sha256Of(placeOf(home))}.json`);
  }
}
