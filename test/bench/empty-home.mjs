import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Calls `use` with options for a command under which no setting, database or cache of the person who measures counts. */
export async function inEmptyHome(use) {
  const home = mkdtempSync(join(tmpdir(), 'svc-bench-'));
  try {
    return await use({ cwd: home, env: { HOME: home } });
  } finally {
    rmSync(home, { recursive: true });
  }
}
