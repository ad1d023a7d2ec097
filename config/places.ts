import { join } from 'node:path';
import { accountHome } from '../core/account.js';
import { liesWithin } from '../core/paths.js';
import { DATABASE_NAME } from './database.js';
import { cacheFolder, configFolder, dataFolder, type Environment } from './environment.js';
import type { SystemHold } from './schema.js';
import { codeNotice, configurationIn, isCode, isPlainFile, OWN_PLACES } from './search.js';
import { ignoredNotice } from './system.js';
import type { Distrust } from './trust/distrust.js';

export const TRUST_IT = 'If it is yours, run "svc trust" in its folder.';

export interface Standpoint {
  /** The folder whose configuration and database are looked at. Null for none. */
  readonly project: string | null;
  /** Whether what is not trusted is passed over. Otherwise it is used. */
  readonly judging: boolean;
  /** The paths that are about to be scanned. */
  readonly scanned: readonly string[];
  /** With `--policy-from`: the commit that stands in for the project, however trusted that is. */
  readonly commit?: string;
  readonly env: Environment;
}

/** Finds the configuration and the database that nobody named, and keeps what stderr is to hear of that. */
export class Places {
  private readonly lines: string[] = [];
  /** The project's files that were passed over, each with the reason. */
  private readonly passedOver = new Map<string, string>();
  private distrust: Promise<Distrust> | undefined;

  constructor(private readonly standpoint: Standpoint) {}

  get notices(): string[] {
    const { commit } = this.standpoint;
    const [files, reasons] = [[...this.passedOver.keys()], [...new Set(this.passedOver.values())]];
    const advice = commit ? `It counts once it is in ${commit}.` : TRUST_IT;
    const line = `Ignored ${files.join(' and ')} because ${reasons.join(' and ')}. ${advice}`;
    return files.length > 0 ? [line, ...this.lines] : this.lines;
  }

  /** `distrust` is set for a file that is used although it is not trusted. */
  async projectConfiguration(): Promise<{ readonly file?: string; readonly distrust?: string }> {
    const { project, judging } = this.standpoint;
    const file = project === null ? undefined : this.unlessCode(configurationIn(project));
    if (project !== null && file !== undefined) {
      const distrust = (await this.distrustOf(project)).configuration;
      if (distrust === undefined || !judging) return { file, distrust };
      this.passedOver.set(file, distrust);
    }
    return {};
  }

  ownConfiguration(): string | undefined {
    const own = this.configurationIn(configFolder(this.standpoint.env));
    return own === undefined || this.isScanned(own, configFolder) ? undefined : own;
  }

  /** In the user's folder or the system's. */
  configurationIn(folder: string): string | undefined {
    return this.unlessCode(configurationIn(folder, OWN_PLACES));
  }

  /** The project's, else the user's. Empty when a judging command finds none. */
  async database(system?: SystemHold): Promise<string> {
    const { project, judging, env } = this.standpoint;
    const own = join(dataFolder(env), DATABASE_NAME);
    const file = project === null ? own : join(project, DATABASE_NAME);
    const isThere = project !== null && file !== own && isPlainFile(file);
    if (isThere && system?.governs) this.lines.push(ignoredNotice(system.file, [file]));
    else if (isThere) {
      const distrust = (await this.distrustOf(project)).database;
      if (distrust && judging) this.passedOver.set(file, distrust);
      else if (distrust) {
        const everywhere = `For the hook and for other folders, move it to ${own}.`;
        this.lines.push(`Using ${file}, which scans pass over because ${distrust}. ${TRUST_IT} ${everywhere}`);
      }
      if (distrust === undefined || !judging) return file;
    }
    return !judging || (isPlainFile(own) && !this.isScanned(own, dataFolder)) ? own : '';
  }

  resultCache(): string | undefined {
    const folder = join(cacheFolder(this.standpoint.env), 'results');
    return this.liesInScanned(folder, cacheFolder) ? undefined : folder;
  }

  private distrustOf(project: string): Promise<Distrust> {
    const { commit, scanned, env } = this.standpoint;
    this.distrust ??= import('./trust/distrust.js').then(({ bothFor, distrustOf }) =>
      commit ? bothFor('--policy-from takes nothing from the working tree') : distrustOf(project, scanned, env),
    );
    return this.distrust;
  }

  private unlessCode(file: string | undefined): string | undefined {
    if (file === undefined || !isCode(file)) return file;
    this.lines.push(codeNotice(file));
    return undefined;
  }

  /** Says so, when it is. */
  isScanned(file: string, folderOf: (env: Environment) => string): boolean {
    if (!this.liesInScanned(file, folderOf)) return false;
    this.lines.push(`Ignored ${file} because it lies inside what is being scanned.`);
    return true;
  }

  /** A job may have its checkout for a home. What is scanned must not pass for the user's own files that way. */
  private liesInScanned(file: string, folderOf: (env: Environment) => string): boolean {
    const { scanned, env, commit } = this.standpoint;
    if (!liesWithin(file, scanned)) return false;
    const HOME = accountHome();
    const isOwnHome = HOME !== undefined && folderOf({ HOME }) === folderOf(env) && liesWithin(HOME, scanned);
    return !isOwnHome || commit !== undefined;
  }
}
