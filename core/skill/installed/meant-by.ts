import { accessSync, constants, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { isFields } from '../../fields.js';
import { liesWithin } from '../../paths.js';
import { remembered } from '../../remembered.js';
import { decodeBytes } from '../../text/decode-bytes.js';
import { readJsonc } from '../../text/jsonc.js';
import { frontmatterSource, readFrontmatter } from '../frontmatter.js';
import { identityOf, manifestOf } from '../identity.js';
import type { SkillLimits } from '../limits.js';
import { readStart, realPath } from '../tree/disk-folder.js';
import type { Installed } from './list-installed.js';

const PLUGIN_MANIFEST = '.claude-plugin/plugin.json';
const MARKETPLACE = '.claude-plugin/marketplace.json';
const MARKDOWN = /\.md$/i;
/** How a workflow's script, or a subagent's TOML, gives its name. */
const ASSIGNED_NAME = /\bname["']?\s*[:=]\s*["'`]+([^"'`\n]*)/g;

const folded = (name: string) => name.normalize('NFKC').trim().toLowerCase();
const partsOf = (name: string) => folded(name).split(/[:/\\]/);

/** The part of a name that is a file's own, to compare with another's. */
export const leafOf = (name: string): string => partsOf(name).at(-1) ?? '';

function textOf(file: string, most: number): string {
  try {
    accessSync(file, constants.R_OK);
  } catch {
    // The agent cannot take a name from it either.
    return '';
  }
  const stats = statSync(file);
  return stats.isFile() ? decodeBytes(readStart(realPath(file), stats.size, most)) : '';
}

/** The plugins that a marketplace in this folder keeps beside it, by the names that it gives them. */
function listedIn(folder: string, text: string): { name: string; path: string }[] {
  const market = text === '' ? undefined : readJsonc(text);
  if (!isFields(market) || !Array.isArray(market.plugins)) return [];
  const base = isFields(market.metadata) ? market.metadata.pluginRoot : undefined;
  return market.plugins.filter(isFields).flatMap(({ name, source }) => {
    if (typeof name !== 'string' || typeof source !== 'string') return [];
    const bases = typeof base === 'string' ? ['.', base] : ['.'];
    return bases.map((from) => ({ name: folded(name), path: resolve(folder, from, source) }));
  });
}

/**
 * Finds the paths of all that an agent could load for a name, which may be `skill`, `plugin:skill` or `folder:command`.
 * Which of several wins is the agent's affair. A plugin's own files come with its skills, which can run them.
 */
export function meantBy(installed: readonly Installed[], limits: SkillLimits): (name: string) => string[] {
  const most = limits.maxSkillFileSize;
  const read = remembered((file) => textOf(file, most));
  const listedAround: (folder: string) => ReturnType<typeof listedIn> = remembered((folder) => [
    ...listedIn(folder, read(join(folder, MARKETPLACE))),
    ...(dirname(folder) === folder ? [] : listedAround(dirname(folder))),
  ]);
  const pluginNames = remembered((plugin) => {
    const declared = identityOf(manifestOf(read(join(plugin, PLUGIN_MANIFEST)))).name;
    const listed = listedAround(plugin).flatMap(({ name, path }) => (path === plugin ? name : []));
    // The cache keeps a plugin in a folder for each version.
    return [basename(plugin), basename(dirname(plugin)), declared ?? [], listed].flat().map(folded);
  });
  const plugins = installed.filter(({ kind, path, plugin }) => kind === 'plugin' || path === plugin);

  return (name) => {
    const [leaf = '', scope] = partsOf(name).reverse();

    // An escape can spell any name.
    const declaredIn = (file: string) => {
      const text = read(file);
      if (!MARKDOWN.test(file)) {
        return Array.from(text.matchAll(ASSIGNED_NAME), ([, given = '']) => (given.includes('\\') ? leaf : given));
      }
      // Parsing every installed skill's YAML would take longer than the scan.
      const head = folded(frontmatterSource(text));
      if (!leaf.split(/[\s']/).every((word) => head.includes(word)) && !head.includes('\\')) return [];
      const declared = readFrontmatter(text, most).fields.name;
      return declared === undefined || typeof declared === 'object' ? [] : String(declared);
    };
    const inScope = ({ path, plugin }: Installed) =>
      scope === undefined ||
      partsOf(dirname(path)).includes(scope) ||
      (plugin !== undefined && pluginNames(plugin).includes(scope)) ||
      listedAround(dirname(path)).some((listed) => listed.name === scope && liesWithin(path, [listed.path]));

    const isMeant = (item: Installed) => {
      // A manifest can put commands anywhere among the plugin's own files.
      if (plugins.includes(item) && pluginNames(item.path).includes(scope ?? leaf)) return true;
      if (item.kind === 'plugin') return false;
      const own = item.kind === 'skill' ? basename(item.path) : basename(item.path, extname(item.path));
      return [own, own.replace(/\.(?:agent|prompt)$/i, ''), ...item.entries.flatMap(declaredIn)]
        .map(partsOf)
        .some((parts) => parts.at(-1) === leaf && (parts.at(-2) === scope || inScope(item)));
    };
    const around = (inner: string) => plugins.flatMap(({ path }) => (inner.startsWith(join(path, '/')) ? path : []));
    return [...new Set(installed.filter(isMeant).flatMap(({ path }) => [path, ...around(path)]))];
  };
}
