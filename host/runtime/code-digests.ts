import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** All that reads a skill, runs its layers and scores it. A file of any kind counts, so a model's weights do. */
const ENGINE = [
  'core/acts',
  'core/findings',
  'core/intel',
  'core/lazy-libraries.ts',
  'core/setup',
  'core/shell-word.ts',
  'core/skill',
  'core/text',
  'host/runtime/layer-output.ts',
  'host/runtime/layer-result.ts',
  'host/runtime/layer-runner.ts',
  'host/runtime/layer-turn.ts',
  'host/runtime/second-stage.ts',
  'host/services/scan-skill.ts',
];
/** All that a layer could call. A remembered result holds only while none of it changes. */
const BENEATH = ['core', 'host/contracts', 'host/runtime'];
/** No scan runs these. */
const APART = [
  'core/intel/import',
  'core/intel/stix',
  'core/setup/hook-install',
  'core/skill/install',
  'core/skill/installed',
];
/** What editors and file managers leave behind on one machine. */
const LITTER = /^[.#]|~$|\.(?:orig|rej|bak)$|^(?:Thumbs\.db|desktop\.ini)$/;
const IMPORTED_PACKAGE = /(?:\bfrom |\bimport\(|\brequire\()'((?:@[\w.-]+\/)?\w[\w.-]*)/g;

type Lock = Readonly<Record<string, { version: string; dependencies?: Readonly<Record<string, string>> }>>;

export interface CodeDigests {
  readonly engine: string;
  readonly beneath: string;
  /** By the name of a built-in plugin. */
  readonly plugins: Readonly<Record<string, string>>;
}

function filesAt(root: string, path: string): string[] {
  if (APART.includes(path)) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path)).flatMap((name) => (LITTER.test(name) ? [] : filesAt(root, `${path}/${name}`)));
}

/** These packages and all that they depend on, as the lock file has them: what is installed differs by machine. */
function versionsOf(names: readonly string[], lock: Lock): string[] {
  const places = new Set(names.map((name) => `node_modules/${name}`));
  for (const place of places) {
    for (const name of Object.keys(lock[place]?.dependencies ?? {})) {
      const nested = `${place}/node_modules/${name}`;
      places.add(nested in lock ? nested : `node_modules/${name}`);
    }
  }
  return [...places].flatMap((place) => (lock[place] ? `${place}@${lock[place].version}` : [])).sort();
}

function digestOf(root: string, paths: readonly string[], lock: Lock): string {
  const hash = createHash('sha256');
  const imported: string[] = [];
  for (const file of paths.flatMap((path) => filesAt(root, path)).sort()) {
    // Latin-1 keeps every byte. Git changes line endings on some machines.
    const content = readFileSync(join(root, file), 'latin1').replaceAll('\r\n', '\n');
    hash.update(`${file} ${content.length}\n`).update(content, 'latin1');
    if (file.endsWith('.ts')) for (const [, name = ''] of content.matchAll(IMPORTED_PACKAGE)) imported.push(name);
  }
  return hash.update(versionsOf(imported, lock).join()).digest('hex').slice(0, 32);
}

/** Of the source tree at `root`. They are the same on every machine for one commit. */
export function codeDigests(root: string): CodeDigests {
  const lock: Lock = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8')).packages;
  const plugins = readdirSync(join(root, 'plugins')).filter((name) => !LITTER.test(name) && !name.endsWith('.ts'));
  return {
    engine: digestOf(root, ENGINE, lock),
    beneath: digestOf(root, BENEATH, lock),
    plugins: Object.fromEntries(plugins.sort().map((name) => [name, digestOf(root, [`plugins/${name}`], lock)])),
  };
}
