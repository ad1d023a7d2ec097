import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './command.mjs';

const MOST_MEGABYTES = 100;
const SQLITE_BUILD = 'node_modules/better-sqlite3/build';

const output = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const megabytesOf = (folder) => (Number.parseInt(output(ROOT, 'du', '-sk', folder), 10) * 1024) / 1e6;

/** Installs the packed tarball in an empty folder, from the registry that npm is set to. */
export async function measure({ scratch }) {
  const [{ filename }] = JSON.parse(
    output(ROOT, 'npm', 'pack', '--json', '--foreground-scripts=false', '--pack-destination', scratch),
  );
  writeFileSync(join(scratch, 'package.json'), '{}');
  output(scratch, 'npm', 'install', '--ignore-scripts', '--include=optional', '--no-audit', join(scratch, filename));
  // What its install script would download, or take minutes to compile. `cp -a` keeps the compiler's hard links.
  output(ROOT, 'cp', '-a', SQLITE_BUILD, join(scratch, SQLITE_BUILD));

  const megabytes = megabytesOf(join(scratch, 'node_modules'));
  const part = (path) => `${megabytesOf(join(scratch, 'node_modules', path)).toFixed(1)} MB`;
  return [
    {
      what: 'The installed package, with its dependencies and the model',
      figure: `${megabytes.toFixed(1)} MB`,
      baseline: `svc's own files: ${part('svc-scanner')}; better-sqlite3: ${part('better-sqlite3')}`,
      target: `at most ${MOST_MEGABYTES} MB`,
      met: megabytes <= MOST_MEGABYTES,
    },
  ];
}
