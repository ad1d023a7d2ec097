import { dirname, resolve } from 'node:path';
import { printable } from '../core/text/evidence.js';
import type { Environment } from './environment.js';
import { readConfigFile } from './file.js';
import type { PartialSettings, PluginEntry, Settings, WrittenPluginEntry } from './schema.js';
import { searchConfiguration } from './search.js';
import { checkedSettings, defaultSettings, proxyFromEnvironment, settingsFromEnvironment } from './sources.js';
import { unknownVariableNotices } from './unknown-variables.js';

export interface SettingsRequest {
  /** A file that the user named, and so trusts. */
  readonly configFile?: string;
  /** What is about to be scanned, as given: paths, or `-`. No configuration that comes with them is used. */
  readonly targets: readonly string[];
  /** The flags. */
  readonly overrides?: PartialSettings;
  readonly cwd?: string;
  readonly env?: Environment;
}

export interface LoadedSettings {
  readonly settings: Settings;
  readonly file: string | null;
  /** Lines for stderr about configuration that was found and not used. */
  readonly notices: readonly string[];
}

const RELATIVE_PATH = /^\.\.?(?:[\\/]|$)/;

/** With no file to start from, a package is never looked up from the working directory, which may be hostile. */
function pluginEntry(written: WrittenPluginEntry, file: string | null, cwd: string): PluginEntry {
  const { use, options = {}, enabled = true } = typeof written === 'string' ? { use: written } : written;
  const unfiled = RELATIVE_PATH.test(use) ? cwd : null;
  return { use, options, enabled, from: file === null ? unfiled : dirname(file) };
}

/** Defaults, then the common proxy and GitHub variables, then the file, then `SVC_*` variables, then the flags. */
export async function loadSettings(request: SettingsRequest): Promise<LoadedSettings> {
  const { targets, overrides, env = process.env } = request;
  const cwd = resolve(request.cwd ?? '.');
  const named = request.configFile || env.SVC_CONFIG;
  const { file, notices } = named ? { file: resolve(cwd, named), notices: [] } : searchConfiguration(targets, cwd, env);

  const filed = file === null ? {} : checkedSettings(await readConfigFile(file), printable(file));
  const sources: PartialSettings[] = [
    proxyFromEnvironment(env),
    { github: { token: env.GITHUB_TOKEN?.trim() ?? '' } },
    filed,
    ...settingsFromEnvironment(env),
    checkedSettings(overrides, 'the command line'),
  ];

  const sections: Record<string, object> = { ...defaultSettings() };
  let plugins: readonly PluginEntry[] = [];
  const ruleFiles = new Set<string>();
  for (const source of sources) {
    // These add up, so that trying one more file does not switch the team's rules off.
    const base = source === filed && file !== null ? dirname(file) : cwd;
    for (const path of source.rules?.files ?? []) ruleFiles.add(resolve(base, path));
    const { plugins: entries, suppressions: written, ...given } = source;
    const from = source === filed && file !== null ? dirname(file) : cwd;
    if (written) sections.suppressions = written.map((suppression) => ({ ...suppression, from }));
    for (const [name, values] of Object.entries(given)) sections[name] = { ...sections[name], ...values };
    if (given.scan?.baseline) sections.scan = { ...sections.scan, baseline: resolve(from, given.scan.baseline) };
    plugins = entries?.map((entry) => pluginEntry(entry, source === filed ? file : null, cwd)) ?? plugins;
  }
  sections.rules = { files: [...ruleFiles] };
  // The defaults supply every key, and each source was checked against the schema.
  return {
    settings: { ...sections, plugins } as Settings,
    file,
    notices: [...notices, ...unknownVariableNotices(env)],
  };
}
