import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { followed, rootAbove, wayDown } from '../../core/paths.js';
import { isAddress } from '../../core/remote/address.js';
import type { Skill } from '../../core/skill/skill.js';
import { maskedTarget } from '../../core/text/evidence.js';
import { addressName, splitEntry } from '../skill-name.js';
import type { LockPlace } from './place.js';

type Located = Pick<Skill, 'target' | 'placement' | 'destination'>;

const SKILL_FILE = /(?:^|\/)skill\.md$/i;

const slashed = (path: string) => path.split(sep).join('/');

/** How one lock names components: by where they lie, which their authors do not choose. */
export class LockNames {
  readonly #home = followed(resolve(homedir()));
  /** Of a project's lock. The user's and the system's hold in every folder. */
  readonly #folder: string | undefined;
  readonly #top: string | undefined;

  constructor({ authority, file }: LockPlace) {
    this.#folder = authority === 'project' ? followed(dirname(file)) : undefined;
    this.#top = this.#folder && (rootAbove(this.#folder) ?? this.#folder);
  }

  /** First where its links lead, and then the links. None for what lies nowhere. */
  of({ target, placement, destination }: Located): string[] {
    if (destination !== undefined) return this.#ofPath(destination, '');
    const [whole, key] = splitEntry(target, placement?.location);
    if (isAddress(whole) && URL.canParse(whole)) return [maskedTarget(addressName(new URL(whole)) + key)];
    const [onDisk = '', ...members] = existsSync(whole) ? [whole] : whole.split('!/');
    if (onDisk === '-' || !existsSync(onDisk)) return [];
    const inner = members.map((member) => `!/${member}`).join('');
    return this.#ofPath(inner === '' && placement ? onDisk.replace(SKILL_FILE, '') : onDisk, inner + key);
  }

  ofPath(path: string): string {
    return this.#nameOf(followed(resolve(path)));
  }

  /** The path that a name stands for here, with whatever follows it. Undefined for an address or a hash. */
  locate(name: string): string | undefined {
    if (/^[a-z][\w-]+:/.test(name)) return undefined;
    if (name === '~' || name.startsWith('~/')) return join(this.#home, name.slice(1));
    return isAbsolute(name) ? name : this.#folder && resolve(this.#folder, name);
  }

  #ofPath(given: string, rest: string): string[] {
    const written = resolve(given);
    const lastLink = join(followed(dirname(written)), basename(written));
    // A way round through a link above the project or the home is this machine's alone.
    const isOwn = (path: string) =>
      !this.#top || [this.#top, this.#home].some((top) => wayDown(top, path) !== undefined);
    const paths = [followed(written), ...[lastLink, written].filter(isOwn)];
    return [...new Set(paths.map((path) => maskedTarget(this.#nameOf(path) + rest)))];
  }

  #nameOf(path: string): string {
    const fromHome = wayDown(this.#home, path);
    const holds = (inner: string) => this.#top !== undefined && wayDown(this.#top, inner) !== undefined;
    const isInProject = holds(path) && !(fromHome !== undefined && holds(this.#home) && this.#top !== this.#home);
    if (fromHome !== undefined && !isInProject) return fromHome ? `~/${fromHome}` : '~';
    if (this.#folder === undefined) return slashed(path);
    const way = slashed(relative(this.#folder, path)) || '.';
    return /^(?:~|[^/]*:)/.test(way) ? `./${way}` : way;
  }
}

/** A path that may end in an entry's `#key`, or in `!/` and a path inside an archive, parted where the disk says. */
export function splitKey(name: string): [path: string, rest: string] {
  const cuts = existsSync(name) ? [] : [...name.matchAll(/#|!\//g)].map(({ index }) => index);
  const cut = cuts.find((at) => existsSync(name.slice(0, at))) ?? name.length;
  return [name.slice(0, cut), name.slice(cut)];
}
