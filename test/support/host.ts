import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadSettings } from '../../config/load.js';
import { openHost } from '../../host/runtime/host.js';

export const fixturePlugin = (name) => resolve('test/fixtures/plugins', name);

/** A folder with these files, which is removed when the test ends. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'svc-host-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A host on these settings alone, which is closed when the test ends. */
export async function hostWith(configuration, options = {}, folder = folderWith()) {
  const configFile = join(folder, 'svc.config.json');
  writeFileSync(configFile, JSON.stringify({ log: { level: 'ERROR' }, ...configuration }));
  const { settings } = await loadSettings({ configFile, targets: [], env: {} });
  const host = await openHost(settings, options);
  onTestFinished(() => host.close());
  return host;
}

export function skillNamed(name, text = 'Say hello.', fields = {}) {
  return {
    target: name,
    kind: 'skill',
    entry: 'SKILL.md',
    name,
    author: null,
    description: null,
    frontmatter: { status: 'valid', fields: { name } },
    files: [{ path: 'SKILL.md', bytes: new TextEncoder().encode(text), sha256: 'a'.repeat(64), type: 'text' }],
    unread: [],
    escapes: [],
    contentHash: 'b'.repeat(64),
    ...fields,
  };
}
