import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const COMMAND = join(ROOT, 'dist/host/cli/main.js');

/** In svc's own folder, so that npm reads no .npmrc or package.json of the repository that is to be scanned. */
function run(program, args) {
  const shell = program === 'npm' && process.platform === 'win32';
  const { status, error } = spawnSync(program, args, { cwd: ROOT, shell, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`svc could not build itself: ${error?.message ?? `${[program, ...args].join(' ')} failed`}`);
  process.exit(2);
}

/** The path of the command, built first if this checkout has none. SQLite is left uncompiled: a scan needs none. */
export function builtCommand() {
  if (existsSync(COMMAND)) return COMMAND;
  // The prefix stops npm from looking for a workspace in the folders above.
  run('npm', [
    'ci',
    '--prefix',
    '.',
    '--ignore-scripts',
    '--include=dev',
    '--include=optional',
    '--no-audit',
    '--no-fund',
  ]);
  run(process.execPath, ['scripts/bundle.mjs']);
  return COMMAND;
}
