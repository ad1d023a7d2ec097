import { agentFolders } from '../../config/agents.js';
import type { InputError } from '../../core/input-error.js';
import { listInstalled } from '../../core/skill/installed/list-installed.js';
import { warn } from './warn.js';

/** What `svc scan --installed` scans. When that is nothing, it says where it looked. */
export function findInstalled(): { paths: string[]; errors: InputError[] } {
  const folders = agentFolders(process.cwd());
  const { installed, errors } = listInstalled(folders);
  if (installed.length === 0) {
    warn('no installed skill was found. Looked for .claude below this folder, and in:');
    for (const folder of folders) warn(`  ${folder}`);
  }
  // A plugin's commands are scanned with its other files.
  const plugins = new Set(installed.filter(({ kind }) => kind !== 'command').map(({ path }) => path));
  const apart = installed.filter(({ kind, plugin = '' }) => kind !== 'command' || !plugins.has(plugin));
  return { paths: apart.map(({ path }) => path), errors };
}
