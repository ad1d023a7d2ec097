import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CommitCopy } from '../core/git/commit-copy.js';
import type { Repository } from '../core/git/repository.js';
import { InputError } from '../core/input-error.js';
import { LOCK_NAME } from '../core/lock/lock.js';
import { wayDown, withParents } from '../core/paths.js';
import { type LoadedSettings, loadSettings, type SettingsRequest } from './load.js';
import { namedLock } from './lock/find.js';
import type { LockPlace } from './lock/place.js';
import type { PluginEntry, Settings } from './schema.js';
import { codeNotice, configurationIn, isCode, PROJECT_PLACES } from './search.js';

/** Lasts until the process ends. A plugin in it can import svc-scanner/plugin, as it could beside an installed svc. */
function scratchFolder(): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'svc-policy-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(join(folder, 'node_modules'));
  const svc = dirname(createRequire(import.meta.url).resolve('svc-scanner/package.json'));
  symlinkSync(svc, join(folder, 'node_modules/svc-scanner'), 'junction');
  return folder;
}

/** Settings for which every file inside the repository is read from one commit, and never from the working tree. */
export class CommittedSettings {
  private readonly copy: CommitCopy;
  private readonly notices: string[] = [];
  private whole = false;

  constructor(
    private readonly repository: Repository,
    private readonly ref: string,
  ) {
    const commit = repository.commit(ref);
    this.copy = new CommitCopy(repository, commit, join(scratchFolder(), commit.slice(0, 12)));
  }

  async load(request: Pick<SettingsRequest, 'configFile' | 'targets' | 'overrides' | 'lock'>): Promise<LoadedSettings> {
    const named = request.configFile || process.env.SVC_CONFIG;
    const configFile = named ? this.required(named) : this.search();
    if (configFile !== undefined && isCode(configFile) && this.wayTo(configFile) !== undefined) this.copyWhole();
    const targets = [...request.targets, this.repository.root];
    const loaded = await loadSettings({ ...request, configFile, targets, commit: this.ref });
    const { scan, rules, db, plugins } = loaded.settings;
    const settings: Settings = {
      ...loaded.settings,
      scan: { ...scan, baseline: scan.baseline && this.baseline(scan.baseline) },
      rules: { ...rules, files: [...new Set(rules.files.map((file) => this.required(file)))] },
      db: { ...db, path: loaded.namesDatabase && !db.url ? this.required(db.path) : db.path },
      plugins: plugins.map((entry) => this.plugin(entry)),
      locks: [...(loaded.settings.locks ?? []), ...this.locks(request.lock?.named)],
    };
    return { ...loaded, settings, notices: [...this.notices, ...loaded.notices] };
  }

  /** In the commit's version of the working directory, then at its top. */
  private search(): string | undefined {
    for (const folder of new Set([this.wayTo('.') ?? '', ''])) {
      this.copy.addFiles(PROJECT_PLACES.map((place) => posix.join(folder, place)));
      const file = configurationIn(join(this.copy.folder, folder));
      if (file === undefined) continue;
      if (!isCode(file)) return file;
      this.notices.push(codeNotice(this.wayTo(file) ?? file));
    }
    return undefined;
  }

  /** The commit's, from the working directory up to its top, and the one that is named. */
  private locks(named: string | undefined): LockPlace[] {
    const { root } = this.repository;
    const folders = withParents(join(root, this.wayTo('.') ?? ''))
      .reverse()
      .filter((folder) => wayDown(root, folder) !== undefined);
    const way = named === undefined ? undefined : this.wayTo(named);
    const own = way === undefined ? undefined : join(root, way);
    const files = new Set([...folders.map((folder) => join(folder, LOCK_NAME)), ...(own ? [own] : [])]);
    const committed = [...files].flatMap((file): LockPlace[] => {
      const { path, lacking } = this.committed(file);
      if (lacking === undefined) return [{ authority: 'project', file, copy: path, committed: true }];
      if (file === own || existsSync(file)) this.notices.push(`${lacking}, so that lock does not count yet`);
      return [];
    });
    return named === undefined || own ? committed : [...committed, namedLock(resolve(named))];
  }

  /** A path from the repository's top. Only links above it are followed: those inside are the pull request's. */
  private wayTo(written: string): string | undefined {
    const path = resolve(written);
    const copied = wayDown(this.copy.folder, path);
    if (copied !== undefined) return copied;
    for (const start of withParents(path)
      .reverse()
      .filter((folder) => existsSync(folder))) {
      const way = wayDown(this.repository.root, realpathSync.native(start));
      if (way !== undefined) return [way, ...relative(start, path).split(sep)].filter(Boolean).join('/');
    }
    return undefined;
  }

  /** The commit's version of a file, which may not exist. A file outside the repository is the operator's own. */
  private committed(file: string): { readonly path: string; readonly lacking?: string } {
    const way = this.wayTo(file);
    if (way === undefined) return { path: file };
    this.copy.addFiles([way]);
    const path = join(this.copy.folder, way);
    return existsSync(path) ? { path } : { path, lacking: `${this.ref} has no file ${way}` };
  }

  private required(file: string): string {
    const { path, lacking } = this.committed(file);
    if (lacking) throw new InputError('missing', `${lacking}, and --policy-from reads none from the working tree`);
    return path;
  }

  /** To go without one is the stricter course, and lets the pull request that adds the first baseline be scanned. */
  private baseline(file: string): string {
    const { path, lacking } = this.committed(file);
    if (lacking) this.notices.push(`${lacking}, so no baseline applies`);
    return lacking ? '' : path;
  }

  private plugin(entry: PluginEntry): PluginEntry {
    const use = entry.use.startsWith('file:') ? fileURLToPath(entry.use) : entry.use;
    if (!use.startsWith('.') && !isAbsolute(use)) {
      // The repository's node_modules is the pull request's, so a package is looked for beside svc.
      return entry.from !== null && this.wayTo(entry.from) !== undefined ? { ...entry, from: null } : entry;
    }
    const way = this.wayTo(resolve(entry.from ?? '.', use));
    if (way === undefined) return entry;
    this.copyWhole();
    return { ...entry, use: `./${way}`, from: this.copy.folder };
  }

  /** Code may import any other file. */
  private copyWhole(): void {
    if (!this.whole) this.copy.addEverything();
    this.whole = true;
  }
}
