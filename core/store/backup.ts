import { open, rm } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../input-error.js';
import type { Database } from './database.js';

/** Never replaces a file, and leaves none behind when it fails. Only its owner may read the copy. */
export async function backUp(database: Database, file: string): Promise<void> {
  const copy = await open(file, 'wx', 0o600).catch((error: NodeJS.ErrnoException) => {
    const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
    throw new InputError('invalid', `cannot write ${file}: ${cause}`, { cause: error });
  });
  try {
    await database.copyTo(file);
    await copy.sync();
  } catch (error) {
    await rm(file, { force: true });
    throw error;
  } finally {
    await copy.close();
  }
}
