import { createRequire } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PluginEntry, Settings } from '../../config/schema.js';
import { printable } from '../../core/text/evidence.js';
import { InputError, type Plugin, type PluginOptions } from '../contracts/index.js';
import { causeOf } from './failure.js';
import { checkedOptions, importPlugin, preparedOptions } from './manifest.js';

const CUSTOM_RULES = 'custom-rules';
const BUILT_INS = [
  'rule-engine',
  'url-crawler',
  'threat-intel',
  'llm-analyzer',
  CUSTOM_RULES,
  'notify-webhook',
  'import-json',
  'import-csv',
  'import-stix',
  'export-stix',
  'export-taxii',
  'schedule-cron',
  'registry-clawhub',
  'registry-well-known',
];
const BUILT_IN_PREFIX = 'svc-scanner/plugins/';

export interface LoadedPlugin {
  readonly manifest: Plugin;
  /** What any thread imports to get the manifest. */
  readonly module: string;
  /** `built-in`, or the package name or path as the user wrote it. */
  readonly origin: string;
  readonly options: PluginOptions;
}

export function builtInName(use: string): string | undefined {
  return BUILT_INS.find((name) => use === name || use === BUILT_IN_PREFIX + name);
}

export function addsPlugins(entries: readonly PluginEntry[]): boolean {
  return entries.some(({ use, enabled }) => enabled && builtInName(use) === undefined);
}

async function locate({ use, from }: PluginEntry): Promise<string> {
  const builtIn = builtInName(use);
  if (builtIn !== undefined) return BUILT_IN_PREFIX + builtIn;
  const parent = from === null ? import.meta.url : pathToFileURL(join(from, '/')).href;
  const isPath = use.startsWith('.') || isAbsolute(use);
  try {
    if (isPath) return pathToFileURL(createRequire(parent).resolve(use)).href;
    return (await import('import-meta-resolve')).resolve(use, parent);
  } catch (error) {
    const where = isAbsolute(use) ? '' : ` from ${from ?? 'the folder that svc is installed in'}`;
    const hint = isPath ? '' : `. A path starts with ./ and the built-ins are ${BUILT_INS.join(', ')}`;
    throw new InputError('invalid', printable(`Plugin ${use} was not found${where}${hint}`), { cause: error });
  }
}

async function load(module: string, entry: PluginEntry, settings: Settings): Promise<LoadedPlugin> {
  try {
    const manifest = await importPlugin(module);
    const origin = builtInName(entry.use) === undefined ? entry.use : 'built-in';
    // Loading ajv takes as long as a scan, and no built-in's schema demands or fills in anything.
    const unchecked = builtInName(entry.use) !== undefined && Object.keys(entry.options).length === 0;
    const checked = unchecked ? {} : await checkedOptions(manifest, entry.options);
    return { manifest, module, origin, options: await preparedOptions(manifest, checked, settings) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const message = `Plugin ${printable(entry.use)} cannot be loaded: ${causeOf(error)}`;
    throw new InputError('invalid', message, { cause: error });
  }
}

/** The built-ins, then the listed plugins. A later entry for the same module takes the earlier one's place. */
export async function loadPlugins(settings: Settings): Promise<LoadedPlugin[]> {
  const builtIns = BUILT_INS.map((use) => ({ use, options: {}, enabled: true, from: null }));
  const entries = new Map<string, PluginEntry>();
  for (const entry of [...builtIns, ...settings.plugins]) entries.set(await locate(entry), entry);
  // With nothing to run, it is no layer of a scan.
  if (settings.rules.files.length === 0) entries.delete(BUILT_IN_PREFIX + CUSTOM_RULES);

  const plugins: LoadedPlugin[] = [];
  for (const [module, entry] of entries) if (entry.enabled) plugins.push(await load(module, entry, settings));
  return plugins;
}
