import { posix } from 'node:path';
import type { InputError } from '../input-error.js';
import { liesIn, withParents } from '../paths.js';
import { discover } from '../skill/discover.js';
import { type Discovery, discovered, merged, type SearchOptions, type SkillSource } from '../skill/discovery.js';
import { excluderOf } from '../skill/exclusion.js';
import { listInstalled } from '../skill/installed/list-installed.js';
import { childrenOf } from '../skill/tree/folder.js';
import { isEntry } from '../skill/tree/layout.js';
import { absolute, type Slot, type Trail } from './catalog.js';
import type { ComponentKind, Scope } from './component.js';
import { Gathering, isCollection } from './gather.js';
import { placedAs } from './placed.js';
import type { Ground } from './reach.js';
import { DISK, type FolderThing } from './volume.js';
import type { Match } from './walk.js';

export interface Where {
  /** The folders that agents work in. Their parents and the folders below them count too. */
  readonly projects: readonly string[];
  /** Only what this cataloger's agent loads. */
  readonly agent?: string;
  readonly scopes?: readonly Scope[];
  /** Leaves out the folders below the projects, which an agent does not read at its start. */
  readonly shallow?: boolean;
}

export interface InstalledPlace {
  readonly path: string;
  readonly kind: ComponentKind;
  readonly scope: Scope;
}

const NOT_SEARCHED = /^(?:\.git|node_modules)$/;
/** A home folder is no project, and walking all of one can take minutes. */
const LEVELS_BELOW_HOME = 3;

/** Looks in every place of the agents', and nowhere else. */
class Survey {
  readonly gathering: Gathering;

  constructor(
    private readonly where: Where,
    private readonly ground: Ground,
  ) {
    const projects = [...new Set(where.projects.map(absolute))];
    const { catalog } = ground;
    this.gathering = new Gathering(ground, projects);
    for (const trail of catalog.ownTrails) this.follow(trail.root, trail.states);
    for (const project of projects) {
      this.follow(project, [catalog.projectTop]);
      const top = DISK.at(project);
      const levels = liesIn(catalog.home, project) ? LEVELS_BELOW_HOME : Infinity;
      if (top && 'folder' in top) this.#searchBelow(project, top, where.shallow ? 0 : levels, true);
      for (const parent of withParents(project).slice(1)) this.follow(parent, [catalog.project]);
    }
  }

  follow(root: string, states: Trail['states']): void {
    const top = DISK.at(root);
    if (top && 'folder' in top) this.gathering.walk.follow([{ root, states }], root, top, childrenOf(top.folder));
  }

  #searchBelow(root: string, at: FolderThing, levels: number, isTop = false): void {
    const { catalog, excluded } = this.ground;
    const children = childrenOf(at.folder);
    // A skill's files are judged with it, and only if it is installed.
    if (!isTop && children.some(isEntry) && catalog.around(root)) return;
    this.gathering.walk.follow([{ root, states: [catalog.project] }], root, at, children);
    for (const child of levels > 0 ? children : []) {
      const path = posix.join(root, child.name);
      const isOwn = root === catalog.home && child.name.startsWith('.');
      if (child.kind !== 'folder' || isOwn || NOT_SEARCHED.test(child.name) || excluded(path)) continue;
      this.#searchBelow(path, { real: posix.join(at.real, child.name), folder: child.folder }, levels - 1);
    }
  }

  readonly wants = ({ slot, path, thing }: Match): boolean => {
    const { agent, scopes } = this.where;
    const dangles = 'member' in thing && thing.member(path).kind === 'link';
    return (
      slot.agents.some((id) => id === (agent ?? id)) &&
      (scopes?.includes(slot.scope) ?? true) &&
      !dangles &&
      !this.#isOwn(slot, path)
    );
  };

  /** The home is often above the project, and its files are no project's for that. */
  #isOwn({ scope, folder }: Slot, path: string): boolean {
    const { catalog } = this.ground;
    const located = scope === 'project' ? catalog.locate(path, folder) : undefined;
    return located !== undefined && located.slot.scope !== 'project' && catalog.isOwnRoot(located.root);
  }
}

function groundOf(
  { projects }: Where,
  { catalog, limits }: SearchOptions,
  excluded = (_path: string) => false,
): Ground {
  return {
    volume: DISK,
    catalog,
    limits,
    installed: true,
    tops: projects.map(absolute),
    shown: (path) => path,
    excluded,
  };
}

/** The folders of skills and plugins, and the files of commands and subagents. It reads only settings that name more. */
export function installedPlaces(where: Where, options: SearchOptions): InstalledPlace[] {
  const survey = new Survey(where, groundOf(where, options));
  const { gathering } = survey;
  gathering.gather((match) => survey.wants(match) && (match.slot.folder || !!match.slot.place.settings?.leads?.length));
  const prompts = gathering.walk.matches.filter(({ slot }) => ['command', 'subagent'].includes(slot.place.kind));
  const places = [...gathering.folders.filter(({ slot }) => isCollection(slot)), ...prompts.filter(survey.wants)];
  const byPath = new Map(places.map(({ path, slot }) => [path, { path, kind: slot.place.kind, scope: slot.scope }]));
  return [...byPath.values()];
}

interface Unit {
  readonly path: string;
  readonly slot: Slot;
}

/** The skills and plugins in these folders, and the folders whose files may belong to a plugin. */
function unitsIn(folders: readonly Match[], { catalog }: Ground) {
  const [units, pluginRoots, errors]: [Unit[], Unit[], InputError[]] = [[], [], []];
  for (const { path, slot } of folders) {
    if (!isCollection(slot)) {
      units.push({ path, slot });
      pluginRoots.push({ path, slot });
      continue;
    }
    const listed = listInstalled([path], catalog);
    const whole = listed.installed.filter(({ kind }) => kind === 'skill' || kind === 'plugin');
    units.push(...whole.map((one) => ({ path: absolute(one.path), slot })));
    const roots = [
      ...whole.filter(({ kind }) => kind === 'plugin').map((one) => one.path),
      ...(slot.place.kind === 'plugin' ? listed.loose : []),
    ];
    pluginRoots.push(...roots.map((root) => ({ path: absolute(root), slot })));
    errors.push(...listed.errors);
  }
  return { units, pluginRoots, errors };
}

/** A skill that is linked into several agents' folders is scanned once, and is each one's. */
function placer(units: readonly Unit[]): (source: SkillSource) => SkillSource {
  const real = (path: string) => DISK.at(path)?.real ?? path;
  const slots = new Map<string, Slot[]>();
  for (const { path, slot } of units) slots.set(real(path), [...(slots.get(real(path)) ?? []), slot]);
  return (source) => {
    const own = withParents(real(source.placement?.root ?? source.target)).find((path) => slots.has(path));
    const all = slots.get(own ?? '') ?? [];
    return placedAs(source, {
      agents: [...new Set(all.flatMap(({ agents }) => agents))],
      scope: all[0]?.scope ?? null,
    });
  };
}

/** Everything that agents would load on this machine, when they work in these projects. */
export async function discoverInstalled(where: Where, options: SearchOptions): Promise<Discovery> {
  const ground = groundOf(where, options, (await excluderOf(options.exclude))(''));
  const survey = new Survey(where, ground);
  const { gathering } = survey;
  gathering.gather(survey.wants);
  const { units, pluginRoots, errors } = unitsIn(gathering.folders, ground);

  const wholes = new Set(units.map(({ path }) => path));
  for (const { path, slot } of pluginRoots) {
    const from = gathering.walk.matches.length;
    survey.follow(path, [options.catalog.plugin]);
    const inside = gathering.walk.matches.splice(from);
    // A plugin's prompts are scanned with its other files.
    const apart = inside.filter(
      (match) => match.slot.place.settings || !withParents(path).some((up) => wholes.has(up)),
    );
    const { agents, scope } = slot;
    gathering.walk.matches.push(...apart.map((match) => ({ ...match, slot: { ...match.slot, agents, scope } })));
  }
  gathering.gather();

  const folders = await discover([...wholes], { ...options, wholeOnly: true });
  const placed = discovered({ sources: folders.sources.map(placer(units)), errors: [...errors, ...folders.errors] });
  return merged([gathering.discovery, placed]);
}
