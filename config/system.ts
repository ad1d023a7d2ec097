import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/input-error.js';
import { FAIL_ON, type FailOn } from '../core/policy/decision.js';
import { printable } from '../core/text/evidence.js';
import { ADDRESSES, valuesOf } from './addresses.js';
import type { PartialSettings, SystemHold } from './schema.js';
import { isPlainFile, OWN_PLACES } from './search.js';
import { defaultSettings } from './sources.js';

/** A policy adds to the others, and these lists do too. */
const ADDING_UP = ['policy', 'rules', 'plugins', 'suppressions'];
/** Any key of these can undo what another does, so to set one is to set them all. */
const WHOLE_SECTIONS = ['llm', 'webhook'];

export const damagedSystemFile = (fault: string, cause?: unknown) =>
  new InputError('invalid', `${fault}. Nothing passes on this machine until an administrator mends that file`, {
    cause,
  });

/** What stands in the file's place and cannot be opened must not pass for no file at all. */
export function requireReadable(folder: string): void {
  for (const file of OWN_PLACES.map((name) => join(folder, name))) {
    try {
      if (!lstatSync(file, { throwIfNoEntry: false })) continue;
    } catch (error) {
      if (Object(error).code === 'ENOTDIR') return;
      throw damagedSystemFile(`${printable(folder)}: the system's configuration cannot be looked for`, error);
    }
    // A write that was cut off leaves an empty file.
    if (isPlainFile(file) && statSync(file).size > 0) return;
    throw damagedSystemFile(`${printable(file)}: the system's configuration is empty, or is no file that can be read`);
  }
}

export const ignoredNotice = (file: string, ignored: readonly string[]): string =>
  printable(`Ignored ${ignored.join(', ')}, because ${file} decides that on this machine.`);

/** Keeps the other sources of settings from changing what the system's file sets, or loosening what it enforces. */
export class SystemFile {
  readonly hold: SystemHold;
  readonly #ignored = new Set<string>();
  readonly #defaults = defaultSettings();

  constructor(
    file: string,
    private readonly given: PartialSettings,
    private readonly use: { readonly judging: boolean; readonly hook: boolean },
  ) {
    const { policy, server = {}, scan, db } = given;
    const enforces = policy !== undefined || Object.keys(server).length > 0 || scan?.fail_on !== undefined;
    const governs = enforces && use.judging;
    const exclusive = governs && !policy?.allow_local_suppressions;
    this.hold = {
      file,
      namesServer: Boolean(server.url),
      namesDatabase: Boolean(db?.path || db?.url),
      governs,
      exclusive,
    };
  }

  get notices(): string[] {
    return this.#ignored.size > 0 ? [ignoredNotice(this.hold.file, [...this.#ignored])] : [];
  }

  /** The part of a source that counts. */
  allowed(source: PartialSettings): PartialSettings {
    const sections = Object.entries(source).flatMap(([name, values]) => {
      const isRefused = name === 'plugins' ? this.hold.governs : name === 'suppressions' && this.hold.exclusive;
      if (isRefused && Array.isArray(values) && values.length > 0) this.#ignored.add(name);
      if (ADDING_UP.includes(name)) return isRefused ? [] : [[name, values]];
      const kept = Object.entries(values).filter(([key, value]) => this.#keeps(name, key, value, source));
      return [[name, Object.fromEntries(kept)]];
    });
    return Object.fromEntries(sections);
  }

  #keeps(section: string, key: string, value: unknown, source: PartialSettings): boolean {
    const standing = valuesOf(this.given, section)[key] ?? valuesOf(this.#defaults, section)[key];
    if (this.#mayChange(section, key, value, standing, source)) return true;
    if (String(value) !== String(standing)) this.#ignored.add(`${section}.${key}`);
    return false;
  }

  #mayChange(section: string, key: string, value: unknown, standing: unknown, source: PartialSettings): boolean {
    const { namesServer, namesDatabase, governs, exclusive } = this.hold;
    const own = valuesOf(this.given, section);
    const name = `${section}.${key}`;
    if (name === 'scan.fail_on') {
      const isStricter = FAIL_ON.indexOf(value as FailOn) < FAIL_ON.indexOf(standing as FailOn);
      return isStricter || !(exclusive || key in own);
    }
    // Anybody may keep a scan off the network, and the hook's stderr is its answer.
    if ((name === 'scan.offline' && value === true) || (section === 'log' && this.use.hook)) return true;
    if (name === 'scan.cache' && value === false) return true;
    if (name === 'server.key' && !own.key) {
      // A key that was saved beside another address is that server's.
      const [ours, theirs] = [own.url, source.server?.url].map((url) => String(url ?? '').replace(/\/+$/, ''));
      return !namesServer || theirs === '' || theirs === ours;
    }
    if (key in own) return false;
    if (ADDRESSES.some(([one, keys, secret]) => one === section && keys.includes(key) && secret && own[secret])) {
      return false;
    }
    if (section === 'server') return !(namesServer || governs);
    if (section === 'db') return !(namesDatabase || governs);
    if (section === 'severity_overrides' || name === 'scan.baseline') return !exclusive;
    if (!governs) return true;
    if (name.startsWith('scan.max_')) return Number(value) > Number(standing);
    if (section === 'crawler') return key === 'allow_hosts';
    return name === 'llm.api_key' || !(WHOLE_SECTIONS.includes(section) && Object.keys(own).length > 0);
  }
}
