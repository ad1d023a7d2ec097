import { homedir } from 'node:os';
import { posix, resolve, sep } from 'node:path';
import { liesIn } from '../paths.js';
import type { Cataloger, Place, SettingsLayout } from './cataloger.js';
import type { Scope } from './component.js';
import { Globs, stepAll } from './globs.js';

/** One glob of one place. */
export interface Slot {
  readonly place: Place;
  readonly agents: readonly string[];
  readonly scope: Scope;
  readonly folder: boolean;
  /** A setting named it, so it may be any file at all. */
  readonly led?: boolean;
}

/** Globs that are under way, and the folder that they run from. */
export interface Trail {
  readonly root: string;
  readonly states: readonly Globs<Slot>[];
}

export type Variables = Readonly<Record<string, string | undefined>>;

/** A folder of an agent's, and where a variable has put it. */
type Move = readonly [from: string, to: string];

/** Paths are compared with `/` on every system. */
export const absolute = (path: string): string => resolve(path).replaceAll(sep, '/');

const namesOf = (path: string): string[] => path.split('/').filter((name) => name !== '');

const REMEMBERED_FOLDERS = 1000;

/** The trails that go on through a file or folder of this name. */
export const onward = (trails: readonly Trail[], name: string): Trail[] =>
  trails.map(({ root, states }) => ({ root, states: stepAll(states, name) })).filter(({ states }) => states.length > 0);

/** Several agents may read one file, and each knows its own keys. */
function joined(layouts: readonly SettingsLayout[]): SettingsLayout | undefined {
  const all = <Item>(pick: (layout: SettingsLayout) => readonly Item[] | undefined) => [
    ...new Set(layouts.flatMap((layout) => pick(layout) ?? [])),
  ];
  return (
    layouts[0] && {
      ...layouts[0],
      servers: all(({ servers }) => servers),
      hooks: all(({ hooks }) => hooks),
      marketplaces: all(({ marketplaces }) => marketplaces),
      keys: all(({ keys }) => keys),
      leads: all(({ leads }) => leads),
    }
  );
}

/** What the globs that end here say of a file or a folder, as one. */
export function slotAt(states: readonly Globs<Slot>[], folder: boolean): Slot | undefined {
  const slots = states.flatMap(({ values }) => values).filter((slot) => slot.folder === folder);
  const [first] = slots;
  if (first === undefined || slots.length === 1) return first;
  const settings = joined(slots.flatMap(({ place }) => place.settings ?? []));
  return { ...first, place: { ...first.place, settings }, agents: [...new Set(slots.flatMap(({ agents }) => agents))] };
}

/** The places of all agents, ready to be matched with paths. */
export class Catalog {
  readonly home: string;
  readonly manifests: NonNullable<Cataloger['manifests']>;
  readonly pluginMarks: readonly string[];
  /** These run from any folder of a project, from its top alone, and from a plugin's folder. */
  readonly project = new Globs<Slot>();
  readonly projectTop = new Globs<Slot>();
  readonly plugin = new Globs<Slot>();
  readonly #user = new Globs<Slot>();
  readonly #system = new Globs<Slot>();
  readonly #byOpening = new Map([
    ['~', this.#user],
    ['', this.#system],
    ['.', this.projectTop],
    ['$PLUGIN', this.plugin],
  ]);
  readonly #inFolders = new Map<string, readonly Trail[]>();
  /** The user's places by the folder or file that they start with, for people. */
  readonly ownFolders = new Set<string>();
  readonly #moved = new Map<string, Globs<Slot>>();

  constructor(
    readonly catalogers: ReadonlyMap<string, Cataloger>,
    readonly variables: Variables = {},
  ) {
    this.home = absolute(variables.HOME || homedir());
    this.manifests = [...catalogers.values()].flatMap(({ manifests = [] }) => manifests);
    this.pluginMarks = [...catalogers.values()].flatMap(({ pluginMarks = [] }) => pluginMarks);
    const borrowers = new Map<string, string[]>();
    for (const [id, { borrows }] of catalogers)
      for (const path of new Set(borrows)) borrowers.set(path, [...(borrowers.get(path) ?? []), id]);
    for (const [id, { places, moved = {} }] of catalogers) {
      const moves = Object.entries(moved).flatMap(([from, to]): Move[] => {
        const value = variables[/^\$(\w+)/.exec(to)?.[1] ?? ''];
        return value ? [[from, absolute(to.replace(/^\$\w+/, () => value))]] : [];
      });
      for (const place of places) {
        for (const path of place.paths)
          this.#add(path, place, place.saved ? [] : [id].concat(borrowers.get(path) ?? []), moves);
      }
    }
  }

  #add(path: string, place: Place, agents: readonly string[], moves: readonly Move[]): void {
    const folder = path.endsWith('/');
    const names = (folder ? path.slice(0, -1) : path).split('/');
    const first = names[0] ?? '';
    const scope = first === '~' ? 'user' : first === '' ? 'system' : 'project';
    const slot: Slot = { place, agents, scope, folder };
    const globs = this.#byOpening.get(first);
    if (globs) globs.add(names.slice(1), slot);
    else this.project.add(names, slot);

    if (scope === 'user') this.ownFolders.add(`${this.home.replace(/\/$/, '')}/${names[1] ?? ''}`);

    for (const [from, now] of moves) {
      if (!liesIn(path, from)) continue;
      this.ownFolders.add(now);
      const base = posix.dirname(now);
      const below = this.#moved.get(base) ?? new Globs<Slot>();
      this.#moved.set(base, below.add([posix.basename(now), ...namesOf(path.slice(from.length))], slot));
    }
  }

  /** Where the user's and the system's places start on this machine. */
  get ownTrails(): Trail[] {
    return [[this.home, this.#user] as const, ...this.#moved, ['/', this.#system] as const].map(([root, globs]) => ({
      root,
      states: [globs],
    }));
  }

  isOwnRoot(root: string): boolean {
    return root === this.home || this.#moved.has(root);
  }

  /** Any folder may be a project, a plugin, or a copy of a home or a system. An earlier trail wins a path. */
  trailsFrom(root: string): Trail[] {
    const own = [root === this.home ? this.#user : [], this.#moved.get(root) ?? []].flat();
    const all = new Set([...own, this.project, this.plugin, this.#user, this.#system]);
    return Array.from(all, (globs) => ({ root, states: [globs] }));
  }

  /** The trails that start above an absolute path and reach it, outermost first. */
  trailsTo(path: string): readonly Trail[] {
    const parent = posix.dirname(path);
    if (parent === path) return [];
    if (this.#inFolders.size > REMEMBERED_FOLDERS) this.#inFolders.clear();
    const trails = this.#inFolders.get(parent) ?? [...this.trailsTo(parent), ...this.trailsFrom(parent)];
    this.#inFolders.set(parent, trails);
    return onward(trails, posix.basename(path));
  }

  /** What agents make of the file or folder at this path. */
  locate(path: string, folder = false): { readonly slot: Slot; readonly root: string } | undefined {
    for (const { root, states } of this.trailsTo(path)) {
      const slot = slotAt(states, folder);
      if (slot) return { slot, root };
    }
    return undefined;
  }

  /** The place of the folder at this path, or of the nearest above it that has one. */
  around(path: string): Slot | undefined {
    const parent = posix.dirname(path);
    return this.locate(path, true)?.slot ?? (parent === path ? undefined : this.around(parent));
  }

  /** An agent's own folder can look like a plugin, but it also holds the user's history and credentials. */
  isAgentFolder(path: string): boolean {
    const names = namesOf(path);
    const spells = (globs: Globs<Slot>, from: number) =>
      names.slice(from).reduce((node: Globs<Slot> | undefined, name) => node?.named(name), globs)?.goesOn === true;
    const isMoved = this.#moved.get(posix.dirname(path))?.named(posix.basename(path)) !== undefined;
    return (
      isMoved ||
      names.some((name, at) => name.startsWith('.') && [this.project, this.#user].some((globs) => spells(globs, at)))
    );
  }
}
