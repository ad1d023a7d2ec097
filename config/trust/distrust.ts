import { realpathSync } from 'node:fs';
import { liesWithin } from '../../core/paths.js';
import type { Environment } from '../environment.js';
import { Folder } from './folder.js';
import { TrustRecords } from './records.js';

/** Why each is not trusted, to follow "because". Undefined for one that is. */
export interface Distrust {
  readonly configuration?: string;
  readonly database?: string;
}

export const bothFor = (reason: string): Distrust => ({ configuration: reason, database: reason });

export async function distrustOf(path: string, scanned: readonly string[], env: Environment): Promise<Distrust> {
  const records = new TrustRecords(env);
  const record = records.of(realpathSync.native(path));
  if (record === undefined) return bothFor('this folder is not trusted');
  if (record === 'damaged') return bothFor("the record of this folder's trust is damaged");
  if (liesWithin(records.place, scanned)) return bothFor('the records of trust lie inside what is being scanned');
  const folder = new Folder(path);
  const changed = await folder.changedFile(record);
  return {
    configuration: changed && `${changed} has changed since you trusted this folder`,
    database: folder.hasOtherDatabase(record) ? 'the database is not the one that you trusted' : undefined,
  };
}
