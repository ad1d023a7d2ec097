import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that lasts for one test. Each value is a file's content, or `{ link: destination }`. */
export function tempFolder(files = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'svc-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    const location = join(root, path);
    mkdirSync(dirname(location), { recursive: true });
    if (typeof content.link === 'string') symlinkSync(content.link, location);
    else writeFileSync(location, content);
  }
  return root;
}
