import { existsSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { InputError } from '../core/input-error.js';
import { printable } from '../core/text/evidence.js';
import { withoutStrayedSecrets } from './addresses.js';
import { DATABASE_NAME } from './database.js';
import { configFolder, type Environment } from './environment.js';
import { readSettingsFile } from './file.js';
import { findLocks, type LockRequest } from './lock/find.js';
import { Places, TRUST_IT } from './places.js';
import type { PartialSettings, PluginEntry, Settings, WrittenPluginEntry } from './schema.js';
import { SYSTEM_FOLDER } from './search.js';
import { checkedSettings, defaultSettings, proxyFromEnvironment, settingsFromEnvironment } from './sources.js';
import { damagedSystemFile, requireReadable, SystemFile } from './system.js';
import { unknownVariableNotices } from './unknown-variables.js';

/** What a command makes of the working directory's configuration and database. */
export type Role =
  /** Uses them only when they are trusted. */
  | 'judging'
  /** Uses them, but until they are trusted, stops rather than load a plugin or send a secret as they say. */
  | 'managing'
  /** The same, for a command that touches nothing but the database. */
  | 'storing'
  /** Never looks there. */
  | 'hook';

export interface SettingsRequest {
  /** `judging`, unless given. */
  readonly role?: Role;
  /** A file that the user named, and so trusts. */
  readonly configFile?: string;
  /** What is about to be scanned, as given: paths, or `-`. Nothing in them passes for the user's own files. */
  readonly targets: readonly string[];
  /** The flags. */
  readonly overrides?: PartialSettings;
  /** The commit that stands in for the working directory. */
  readonly commit?: string;
  readonly lock?: LockRequest;
  readonly cwd?: string;
  readonly env?: Environment;
  readonly systemFolder?: string | null;
}

export interface LoadedSettings {
  /** `db.path` is the file to open. It is empty when a judging command is to go without one. */
  readonly settings: Settings;
  readonly file: string | null;
  /** Whether a setting gave the database, rather than the search for one. */
  readonly namesDatabase: boolean;
  /** Lines for stderr about what was found and not used. */
  readonly notices: readonly string[];
}

interface Source {
  readonly given: PartialSettings;
  readonly file?: string;
}

const RELATIVE_PATH = /^\.\.?(?:[\\/]|$)/;

/** With no file to start from, a package is never looked up from the working directory, which may be hostile. */
function pluginEntry(written: WrittenPluginEntry, file: string | undefined, cwd: string): PluginEntry {
  const { use, options = {}, enabled = true } = typeof written === 'string' ? { use: written } : written;
  const unfiled = RELATIVE_PATH.test(use) ? cwd : null;
  return { use, options, enabled, from: file === undefined ? unfiled : dirname(file) };
}

/** `system` is among the sources. Its plugins come last, since the last entry counts, and its suppressions stay. */
function merged(sources: readonly Source[], system: Source, cwd: string): Settings {
  const sections: Record<string, object> = { ...defaultSettings() };
  const folderOf = (file: string | undefined) => (file === undefined ? cwd : dirname(file));
  const ruleFiles = new Set<string>();
  for (const { given: source, file } of sources) {
    const from = folderOf(file);
    // Rule files and plugins add up, so that trying one more does not switch the team's off.
    for (const path of source.rules?.files ?? []) ruleFiles.add(resolve(from, path));
    const { plugins: _plugins, suppressions: _suppressions, policy: _policy, ...given } = source;
    for (const [name, values] of Object.entries(given)) sections[name] = { ...sections[name], ...values };
    if (given.scan?.baseline) sections.scan = { ...sections.scan, baseline: resolve(from, given.scan.baseline) };
  }
  sections.rules = { files: [...ruleFiles] };
  const local = sources.filter((source) => source !== system);
  const plugins: readonly PluginEntry[] = [...local, system].flatMap(
    ({ given, file }) => given.plugins?.map((entry) => pluginEntry(entry, file, cwd)) ?? [],
  );
  const suppressing = [...local.filter(({ given }) => given.suppressions).slice(-1), system];
  const suppressions = suppressing.flatMap(
    ({ given, file }) => given.suppressions?.map((suppression) => ({ ...suppression, from: folderOf(file) })) ?? [],
  );
  if (suppressions.length > 0) sections.suppressions = suppressions;
  // The defaults supply every key, and each source was checked against the schema.
  return { ...sections, plugins } as Settings;
}

/** These files hold in every folder, so a relative path would let any folder supply the database. */
function withOwnDatabase({ given, file = '' }: Source, cwd: string): Source {
  const { path, ...db } = given.db ?? {};
  if (!path || isAbsolute(path)) return { given, file };
  if (path === DATABASE_NAME) return { given: { ...given, db }, file };
  const beside = resolve(dirname(file), path);
  if (!existsSync(beside) && existsSync(resolve(cwd, path))) {
    const choice = `${beside} or ${resolve(cwd, path)}`;
    throw new InputError('invalid', printable(`${file}: db.path could mean ${choice}; give an absolute path`));
  }
  return { given: { ...given, db: { ...db, path: beside } }, file };
}

/** A file that is named although it is read anyway counts once. */
function policiesOf(sources: Readonly<Record<'system' | 'user' | 'project', Source | undefined>>) {
  const policies = (['system', 'user', 'project'] as const).flatMap((authority) => {
    const { given, file } = sources[authority] ?? {};
    return given?.policy && file !== undefined ? { authority, file, policy: given.policy } : [];
  });
  return policies.filter((one, index) => index === policies.findIndex(({ file }) => file === one.file));
}

/** Defaults, the common proxy and GitHub variables, the user's file, one more, `SVC_*`, the flags; over all, the system's file. */
export async function loadSettings(request: SettingsRequest): Promise<LoadedSettings> {
  const { role = 'judging', commit, overrides, env = process.env, systemFolder = SYSTEM_FOLDER } = request;
  const cwd = resolve(request.cwd ?? '.');
  const project = role === 'hook' ? null : resolve(cwd, env.SVC_PROJECT || '.');
  const scanned = request.targets.flatMap((path) => (path === '-' ? [] : isAbsolute(path) ? path : `${cwd}/${path}`));
  const standpoint = { project, judging: role === 'judging' || role === 'hook', scanned, commit, env };
  const places = new Places(standpoint);

  const named = request.configFile || env.SVC_CONFIG;
  const { file, distrust } = named ? { file: resolve(cwd, named) } : await places.projectConfiguration();
  const read = async (path: string | undefined, isOwn: boolean): Promise<Source> => {
    const source = { given: path === undefined ? {} : await readSettingsFile(path), file: path };
    return isOwn && path !== undefined ? withOwnDatabase(source, cwd) : source;
  };
  if (systemFolder !== null) requireReadable(systemFolder);
  const system = await read(systemFolder === null ? undefined : places.configurationIn(systemFolder), true).catch(
    (error: unknown) => {
      throw error instanceof InputError ? damagedSystemFile(error.message, error) : error;
    },
  );
  const above = system.file
    ? new SystemFile(system.file, system.given, { ...standpoint, hook: role === 'hook' })
    : undefined;
  const allowed = (given: PartialSettings) => above?.allowed(given) ?? given;
  const below = (source: Source) => ({ ...source, given: allowed(source.given) });
  const own = below(await read(places.ownConfiguration(), true));
  const filed = below(await read(file === system.file ? undefined : file, false));
  const later = [...settingsFromEnvironment(env), checkedSettings(overrides, 'the command line')].map(allowed);
  const { db, ...kept } = withoutStrayedSecrets(own.given, filed.given, merged([system, own], system, cwd));
  const sources = [
    { given: { ...proxyFromEnvironment(env), github: { token: env.GITHUB_TOKEN?.trim() ?? '' } } },
    system,
    // The user's PostgreSQL would otherwise win over a file that is named above it.
    { ...own, given: filed.given.db?.path ? kept : { ...kept, db } },
    filed,
    ...later.map((given) => ({ given })),
  ];
  const settings = merged(sources, system, cwd);

  if (distrust !== undefined) {
    const { forbiddenUse } = await import('./trust/untrusted-use.js');
    const use = forbiddenUse({ filed: filed.given, later, settings, databaseOnly: role === 'storing' });
    if (use) throw new InputError('invalid', printable(`${file}: svc will not ${use}, as ${distrust}. ${TRUST_IT}`));
  }

  const written = [system.given, own.given, filed.given, ...later].findLast(({ db }) => db?.path)?.db?.path;
  // Beside a URL the file is only what `db copy` reads, and nothing need be said of it.
  const searched = () => (settings.db.url ? new Places(standpoint) : places).database(above?.hold);
  const path = written && env.SVC_PROJECT ? resolve(project ?? cwd, written) : (written ?? (await searched()));
  const policies = policiesOf({ system, user: own, project: distrust === undefined ? filed : undefined });
  const unenforced =
    distrust && filed.given.policy ? [`Ignored the policy in ${file} because ${distrust}. ${TRUST_IT}`] : [];
  const isScanned = (lock: string) => places.isScanned(lock, configFolder);
  const { locks, notices: ofLocks } =
    standpoint.judging || request.lock?.always
      ? await findLocks({ ...standpoint, project: project ?? undefined, ...request.lock, cwd, systemFolder, isScanned })
      : { locks: [], notices: [] };
  // Whoever can write to the cache can pass a skill, and on a governed machine its user is not to.
  const mayRemember = standpoint.judging && (!above?.hold.governs || system.given.scan?.cache === true);
  const resultCache = mayRemember && settings.scan.cache ? places.resultCache() : undefined;
  return {
    settings: {
      ...settings,
      db: { ...settings.db, path },
      ...(policies.length > 0 && { policies }),
      ...(locks.length > 0 && { locks }),
      ...(resultCache !== undefined && { resultCache }),
      ...(above && { system: above.hold }),
    },
    file: file ?? own.file ?? null,
    namesDatabase: written !== undefined,
    notices: [
      ...[...places.notices, ...unenforced, ...ofLocks].map(printable),
      ...(above?.notices ?? []),
      ...unknownVariableNotices(env),
    ],
  };
}
