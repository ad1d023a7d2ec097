import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadSettings } from '../../config/load.js';
import { openHost } from '../../host/runtime/host.js';
import { tempFolder } from './temp-folder.js';

export const fixturePlugin = (name) => resolve('test/fixtures/plugins', name);

/** A host on these settings alone, which is closed when the test ends. It fetches no link unless `crawler` is given. */
export async function hostWith(configuration, options = {}, folder = tempFolder(), cache = '') {
  const configFile = join(folder, 'svc.config.json');
  writeFileSync(configFile, JSON.stringify({ log: { level: 'ERROR' }, crawler: { max_urls: 0 }, ...configuration }));
  const { settings } = await loadSettings({
    configFile,
    targets: [],
    env: cache ? { XDG_CACHE_HOME: cache } : { SVC_CACHE: 'false' },
  });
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
    archives: [],
    contentHash: 'b'.repeat(64),
    ...fields,
  };
}
