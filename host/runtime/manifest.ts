import type { Settings } from '../../config/schema.js';
import { asMeant } from '../../core/schema/as-meant.js';
import { describeFault } from '../../core/schema/fault.js';
import { BUILT_INS } from '../../plugins/built-ins.js';
import { CONTRACT_VERSION, type Plugin, type PluginOptions } from '../contracts/index.js';
import { isPlugin } from './manifest.validator.js';

export const PROVIDER_KINDS = [
  'layers',
  'importers',
  'exporters',
  'notifiers',
  'schedulers',
  'registries',
  'catalogers',
] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];

/** Imports a plugin and checks its shape. Every thread does this for itself. */
export async function importPlugin(module: string): Promise<Plugin> {
  return checkedManifest((await import(module)).default);
}

export function checkedManifest(plugin: unknown): Plugin {
  // Checked first: a plugin for another contract may well have another shape.
  const contract: unknown = Object(plugin).contract;
  if (typeof contract === 'number' && contract !== CONTRACT_VERSION) {
    throw new Error(`it was written for contract ${contract}, and this svc has contract ${CONTRACT_VERSION}`);
  }
  if (!isPlugin(plugin)) throw new Error(describeFault(isPlugin.errors, 'its default export'));
  for (const kind of PROVIDER_KINDS) {
    const ids = new Set<string>();
    for (const { id, create } of plugin[kind] ?? []) {
      if (typeof create !== 'function') throw new Error(`create must be a function in its ${kind} entry ${id}`);
      if (ids.has(id)) throw new Error(`its ${kind} list ${id} twice`);
      ids.add(id);
    }
  }
  return plugin;
}

/** What its entry in the `plugins` list may set. A built-in's section is set in one place, where its secrets are guarded. */
export function entrySchema({ settings, options }: Plugin): Plugin['options'] {
  return settings && BUILT_INS.some((builtIn) => builtIn.options === options) ? undefined : options;
}

/** A copy of the options with their defaults filled in. It is plain data, so it can go to a worker. */
export async function checkedOptions(schema: Plugin['options'], given: PluginOptions): Promise<PluginOptions> {
  if (schema === undefined) {
    const [key] = Object.keys(given);
    if (key !== undefined) throw new Error(`it takes no options, and was given ${key}`);
    return given;
  }
  const { Ajv } = await import('ajv');
  const ajv = new Ajv({ useDefaults: true, verbose: true, strict: false, validateFormats: false });
  const validate = ajv.compile<PluginOptions>({ type: 'object', ...schema });
  const options = asMeant(structuredClone(given), schema);
  if (!validate(options)) throw new Error(`in its options, ${describeFault(validate.errors, 'the whole')}`);
  return options;
}

export function defaultOptions(schema: Plugin['options']): PluginOptions {
  const properties = Object.entries<{ readonly default?: unknown }>(Object(schema?.properties));
  return Object.fromEntries(properties.flatMap(([key, one]) => ('default' in one ? [[key, one.default]] : [])));
}

/** What `create` gets: the options over the plugin's section of the settings, after its `prepare`. */
export async function preparedOptions(
  plugin: Plugin,
  checked: PluginOptions,
  settings: Settings,
): Promise<PluginOptions | false> {
  const section: unknown = Object.entries(settings).find(([name]) => name === plugin.settings)?.[1];
  const options = { ...Object(section), ...checked };
  if (plugin.prepare === undefined) return options;
  const prepared: unknown = await plugin.prepare(options);
  if (prepared === false) return false;
  if (typeof prepared !== 'object' || prepared === null) throw new Error('prepare must return the options');
  // What cannot go to a worker is refused now, and not in every scan.
  return structuredClone({ ...prepared });
}
