import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';

export const DRAFT_ENDING = '.tmp';

interface Writing {
  /** For the owner alone, unless given. */
  readonly mode?: number;
  /** Puts the finished draft in the file's place, if to rename it is not enough. */
  readonly place?: (draft: string, file: string) => void;
}

/** Whoever reads the file meanwhile, or after a crash, gets the old content or the new. */
export function writeWhole(file: string, content: string | Uint8Array, writing: Writing = {}): void {
  const { mode = 0o600, place = renameSync } = writing;
  const draft = `${file}.${randomUUID()}${DRAFT_ENDING}`;
  try {
    writeFileSync(draft, content, { flag: 'wx', mode, flush: true });
    place(draft, file);
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}
