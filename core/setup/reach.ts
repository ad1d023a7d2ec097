import { posix } from 'node:path';
import { liesIn, withParents } from '../paths.js';
import type { SkillLimits } from '../skill/limits.js';
import { fileMember, type Member, unreadMember } from '../skill/member.js';
import { decodeBytes } from '../text/decode-bytes.js';
import { unifyLineEnds } from '../text/normalize.js';
import { isCredentialFile } from '../text/secrets/credential-files.js';
import type { Catalog } from './catalog.js';
import { withValuesMasked, withVariablesMasked } from './settings/masked-text.js';
import type { FileThing, Volume } from './volume.js';

/** Where components are looked for, and how their paths are written for the user. */
export interface Ground {
  readonly volume: Volume;
  readonly catalog: Catalog;
  readonly limits: SkillLimits;
  /** The user asked for what their agents load, so Markdown that a project takes from elsewhere counts too. */
  readonly installed?: boolean;
  /** The folders that were searched. A project in one may name any file of it, as a monorepo's packages do. */
  readonly tops: readonly string[];
  shown(path: string): string;
  excluded(path: string): boolean;
}

export const MARKDOWN = /\.(?:md|mdx|mdc|markdown)$/i;
export const SCRIPT = /\.(?:sh|bash|zsh|fish|py|[cm]?[jt]s|rb|pl|php|lua|ps1|bat|cmd|so|dylib)$/i;
const HOME = /^(?:~|\$HOME|\$\{(?:HOME|userHome|env:HOME)\})(?=\/|$)/;
const VARIABLE = /^(?:\$\w+|\$\{[^{}]+\}|\$\([^()]+\)|%\w+%)(?=\/)/;
const OUTSIDE = 'it lies outside the project, where a project is not followed';

/** Undefined for what cannot be read. The reader of the component meets the same fault, and reports it. */
export function textOf(member: Member, limits: SkillLimits): string | undefined {
  if (member.kind !== 'file' || member.size > limits.maxFileSize) return undefined;
  try {
    return unifyLineEnds(decodeBytes(member.read()));
  } catch {
    return undefined;
  }
}

/** A file with nothing to mask keeps its bytes, and so its hash. */
export function maskedMember(member: Member, limits: SkillLimits, mask: (text: string) => string): Member {
  const text = textOf(member, limits);
  const masked = text && mask(text);
  if (masked === undefined || masked === text) return member;
  return { ...member, ...fileMember(member.path, Buffer.from(masked)) };
}

/** Masks a file that lies at `path`, if it is one of an agent's settings. */
export function withSettingsMasked(member: Member, path: string, { catalog, limits }: Ground): Member {
  const slot = catalog.locate(path)?.slot;
  const layout = slot?.place.settings;
  if (layout === undefined) return member;
  const isPrivate = slot?.scope !== 'project' || layout.format === 'dotenv';
  return maskedMember(member, limits, isPrivate ? withValuesMasked : withVariablesMasked);
}

/**
 * What one component may bring in. Whatever is read can go to the team's server and to a model, so a stranger's
 * project must not be able to name one of the user's files.
 */
export class Reach {
  #bounds?: readonly string[];

  /** `own` says that the user or an administrator wrote the component. */
  constructor(
    readonly ground: Ground,
    readonly root: string,
    readonly own: boolean,
  ) {}

  holds({ real }: Pick<FileThing, 'real'>): boolean {
    this.#bounds ??= this.#boundsOfProject();
    return this.#bounds.some((folder) => liesIn(real, folder));
  }

  #boundsOfProject(): string[] {
    const { volume, catalog, tops } = this.ground;
    const real = (path: string) => volume.at(path)?.real ?? path;
    const repository = withParents(this.root).find((folder) => volume.at(posix.join(folder, '.git')));
    const wider = [...tops.filter((top) => liesIn(this.root, top)), repository ?? []].flat().map(real);
    // A home may be a repository of dotfiles, and is no project for that.
    return [real(this.root), ...wider.filter((folder) => !liesIn(real(catalog.home), folder))];
  }

  /** Whether it is the project's own, or the user's own choice. */
  allows(thing: FileThing): boolean {
    if (this.own || this.holds(thing)) return true;
    return this.ground.installed === true && (MARKDOWN.test(thing.real) || this.#isNeighboursScript(thing));
  }

  /** A server is often checked out next to the project that uses it. What lies next to it in a home is not code. */
  #isNeighboursScript({ real }: FileThing): boolean {
    const { volume, catalog } = this.ground;
    const home = volume.at(catalog.home)?.real ?? catalog.home;
    const beside = (folder: string) =>
      !liesIn(home, folder) && liesIn(real, folder) && !/(?:^|\/)\./.test(posix.relative(folder, real));
    return SCRIPT.test(real) && (this.#bounds ?? []).map(posix.dirname).some(beside);
  }

  /** The paths that a written one may mean. A variable at its start stands for the project's or the plugin's folder. */
  paths(written: string, folders: readonly string[]): string[] {
    const { catalog, installed } = this.ground;
    const slashed = written.replaceAll(/\\|\$\{\/\}/g, '/');
    // A folder that is searched may be a copy of somebody's home.
    const homes = this.own || installed ? [catalog.home] : [this.root, catalog.home];
    if (HOME.test(slashed)) return homes.map((home) => posix.join(home, slashed.replace(HOME, '')));
    const path = slashed.replace(VARIABLE, () => this.root);
    return /^(?:[a-z]:)?\//i.test(path) ? [posix.normalize(path)] : folders.map((folder) => posix.join(folder, path));
  }

  file(written: string, folders: readonly string[]): { path: string; thing: FileThing } | undefined {
    for (const path of this.paths(written, folders)) {
      const thing = this.ground.volume.at(path);
      if (thing && 'member' in thing) return { path, thing };
    }
    return undefined;
  }

  /** The file as a member of the component, with credentials masked, or as a gap. */
  member(path: string, thing: FileThing): Member {
    const name = posix.relative(this.root, path);
    if (this.ground.excluded(path)) return unreadMember(name, 'excluded', 'left out by --exclude');
    if (!this.allows(thing)) return unreadMember(name, 'link', OUTSIDE);
    const member = thing.member(name);
    const isPrivate = isCredentialFile(thing.real) || /\/\.git\/config$/.test(thing.real);
    return isPrivate
      ? maskedMember(member, this.ground.limits, withValuesMasked)
      : withSettingsMasked(member, thing.real, this.ground);
  }
}
