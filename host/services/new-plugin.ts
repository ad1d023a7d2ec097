import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../core/input-error.js';
import { safeText } from '../../core/text/evidence.js';
import { builtInName } from '../runtime/loader.js';

const PACKAGE_NAME = /^(?:@[a-z\d][a-z\d-]*\/)?[a-z][a-z\d]*(?:-[a-z\d]+)*$/;
const MAX_NAME_LENGTH = 100;

/** What the templates call `{{name}}`, `{{layer}}` and `{{prefix}}`. */
function namesFor(name: string): Readonly<Record<string, string>> {
  const refusal = (why: string) => new InputError('invalid', `"${safeText(name, 60)}" cannot name a plugin: ${why}`);
  if (name.length > MAX_NAME_LENGTH) throw refusal(`it is longer than ${MAX_NAME_LENGTH} characters`);
  if (!PACKAGE_NAME.test(name)) throw refusal('use lower-case words and hyphens, as in acme-policy or @acme/policy');
  const own = basename(name).replace(/^svc-plugin-(?=[a-z])/, '');
  const [prefix = ''] = own.toUpperCase().split('-');
  if (prefix === 'SVC') throw refusal('its rules would have the prefix SVC, which is for the built-in ones');
  if (builtInName(own) !== undefined) throw refusal(`${own} is a built-in plugin`);
  if (isBuiltin(name)) throw refusal('Node has a module of that name');
  return { name, layer: own.replaceAll('-', '_'), prefix };
}

/** It does not list svc-scanner, even as a peer: npm would look for that name in its registry, where it is not ours. */
const manifestOf = (name: string) => ({
  name,
  version: '0.1.0',
  description: 'A plugin for svc',
  keywords: ['svc-plugin'],
  type: 'module',
  exports: './index.js',
  files: ['*.js', '!*.test.js'],
  scripts: { test: 'node --test' },
});

/** Writes a plugin package below the working directory, and gives its folder. */
export async function writeNewPlugin(name: string): Promise<string> {
  const names = namesFor(name);
  const folder = basename(name);
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new InputError('conflict', `${folder} exists and is not an empty folder`);
  }
  const { resolve } = await import('import-meta-resolve');
  const home = dirname(fileURLToPath(resolve('svc-scanner/package.json', import.meta.url)));
  const templates = join(home, 'templates/plugin');
  const filledIn = (file: string) =>
    readFileSync(join(templates, file), 'utf8').replace(/\{\{(\w+)\}\}/g, (whole, key: string) => names[key] ?? whole);
  const files = {
    ...Object.fromEntries(readdirSync(templates).map((file) => [file, filledIn(file)])),
    'package.json': `${JSON.stringify(manifestOf(name), null, 2)}\n`,
    '.gitignore': 'node_modules\n*.tgz\n',
  };

  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text, { flag: 'wx' });
  // The test then runs at once, with nothing fetched or compiled.
  symlinkSync(home, join(folder, 'node_modules/svc-scanner'), 'junction');
  return folder;
}
