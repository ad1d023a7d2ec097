import { basename } from 'node:path';
import { InputError } from '../../../core/input-error.js';
import { liesWithin } from '../../../core/paths.js';
import { absolute, type Catalog } from '../../../core/setup/catalog.js';
import type { Scope } from '../../../core/setup/component.js';
import type { Gate, NamedKind } from '../../../core/setup/gate.js';
import { discoverInstalled, installedPlaces } from '../../../core/setup/installed.js';
import { type Discovery, discover, type SearchOptions, type SkillSource } from '../../../core/skill/discover.js';
import { readFrontmatter } from '../../../core/skill/frontmatter.js';
import { type Installed, listInstalled } from '../../../core/skill/installed/list-installed.js';
import { leafOf, meantBy } from '../../../core/skill/installed/meant-by.js';
import type { Skill } from '../../../core/skill/skill.js';
import { decodeBytes } from '../../../core/text/decode-bytes.js';
import type { Demand } from './demands.js';
import { type AgentEvent, textsIn } from './event.js';
import { moreFolders } from './more-folders.js';
import { NOT_FOUND, notScanned, type Subject } from './reasons.js';

export interface Standpoint {
  readonly agent: string;
  readonly gate: Gate;
  readonly event: AgentEvent;
  readonly projects: readonly string[];
  /** One for each set of variables that may have moved the agent's folders. */
  readonly catalogs: readonly Catalog[];
  /** More folders of skills, and the names that need no files. */
  readonly folders: readonly string[];
  readonly allowed: readonly string[];
  readonly search: SearchOptions;
}

interface Listing extends Record<NamedKind, (name: string) => string[]> {
  readonly installed: readonly Installed[];
}

/** What went wrong may name a skill's files, so it is not told. */
function whole({ sources, errors }: Pick<Discovery, 'sources' | 'errors'>): readonly SkillSource[] {
  if (errors.length > 0) throw new Error('something could not be listed');
  return sources;
}

/** Agents put `_` for each character of a server's name that a tool's name cannot have. */
const asInToolName = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, '_');

/** The frontmatter of what is called so: a plugin holds its commands and subagents among its own files. */
function frontmattersOf(skill: Skill, name: string): Record<string, unknown>[] {
  const named = skill.files.flatMap(({ path, bytes }) => {
    if (skill.kind !== 'plugin' || !/\.md$/i.test(path)) return [];
    const { fields } = readFrontmatter(decodeBytes(bytes));
    const names = [basename(path).slice(0, -'.md'.length), ...textsIn(fields.name)];
    return names.some((one) => leafOf(one) === leafOf(name)) ? [fields] : [];
  });
  return [skill.frontmatter.fields, ...named];
}

/** Finds the files behind what an agent is about to load. */
export class Lookup {
  #listing?: Listing;
  readonly #followed = new Set<string>();

  constructor(private readonly at: Standpoint) {}

  /** Each source once, under what the agent is told was blocked. */
  async sourcesOf(demands: readonly Demand[]): Promise<Map<Subject, SkillSource[]>> {
    const wanted = new Map<Subject, SkillSource[]>();
    const targets = new Set<string>();
    for (const demand of demands) {
      const sources = (await this.#meet(demand)).filter(({ target }) => targets.size < targets.add(target).size);
      if (sources.length > 0) wanted.set(demand.subject, [...(wanted.get(demand.subject) ?? []), ...sources]);
    }
    return wanted;
  }

  async #meet(demand: Demand): Promise<readonly SkillSource[]> {
    switch (demand.by) {
      case 'name': {
        const { subject, name, needsFiles } = demand;
        const sources = await this.#named(subject, name);
        if (sources.length > 0 || !needsFiles || this.at.allowed.includes(name)) return sources;
        throw new InputError('missing', NOT_FOUND);
      }
      case 'folder':
        return this.#isInstalled(demand.path) ? [await this.#sourceAt(demand.path)] : [];
      case 'source':
        return whole(await discover([demand.path], this.at.search));
      case 'server':
        return this.#servers(demand.text, demand.separator);
      case 'project':
        return (await this.#setUp(['project'])).filter(({ kind }) => !kind || !demand.except?.includes(kind));
    }
  }

  get #listed(): Listing {
    this.#listing ??= this.#list();
    return this.#listing;
  }

  #list(): Listing {
    const { agent, gate, event, projects, catalogs, search } = this.at;
    const more = moreFolders(gate.moreFolders ?? [], event, projects, search.catalog.home);
    const added = (as: string) => more.flatMap((folder) => (folder.as === as ? folder.path : []));
    const places = catalogs.flatMap((catalog) => installedPlaces({ projects, agent }, { ...search, catalog }));
    const others = added('project').filter((path) => !projects.includes(path));
    if (others.length > 0) places.push(...installedPlaces({ projects: others, agent, shallow: true }, search));
    const folders = places.flatMap(({ kind, path }) => (kind === 'skill' || kind === 'plugin' ? path : []));
    const { installed, errors } = listInstalled(
      [...new Set([...folders, ...added('plugin'), ...this.at.folders])],
      search.catalog,
    );
    whole({ sources: [], errors });
    for (const { kind, path } of places) {
      if (kind === 'command' || kind === 'subagent') installed.push({ kind, path, entries: [path] });
    }
    const among = (...kinds: Installed['kind'][]) => {
      const items = installed.filter(({ kind, path, plugin }) => kinds.includes(kind) || path === plugin);
      return meantBy(items, search.limits);
    };
    return { installed, skill: among('skill', 'command', 'plugin'), subagent: among('subagent', 'plugin') };
  }

  /** With all that their frontmatter brings along. A name there that has no files is one that the agent skips. */
  async #named(kind: NamedKind, name: string): Promise<SkillSource[]> {
    const sources: SkillSource[] = [];
    for (const path of this.#listed[kind](name)) {
      const source = await this.#sourceAt(path);
      const skill = await source.load().catch(() => {
        throw new InputError('invalid', notScanned(kind));
      });
      sources.push({ ...source, load: async () => skill });
      for (const [key, brought] of Object.entries(this.at.gate.brings ?? {})) {
        const names = frontmattersOf(skill, name).flatMap((fields) => textsIn(fields[key]));
        for (const other of names.flatMap((list) => [list, ...list.split(/[\s,[\]"']+/)]).filter(Boolean)) {
          const isNew = this.#followed.size < this.#followed.add(`${brought} ${other}`).size;
          if (isNew) sources.push(...(await this.#named(brought, other)));
        }
      }
    }
    return sources;
  }

  /** The agent may be working far from the project, so any project's place counts. */
  #isInstalled(path: string): boolean {
    if (this.at.catalogs.some((catalog) => catalog.around(absolute(path)) !== undefined)) return true;
    const skills = this.#listed.installed.flatMap((item) => (item.kind === 'skill' ? item.path : []));
    return liesWithin(path, skills);
  }

  /** A plugin's other skills are not being loaded. */
  async #sourceAt(path: string): Promise<SkillSource> {
    const { sources } = await discover([path], { ...this.at.search, wholeOnly: true });
    const source = sources.find(({ target }) => target === path);
    if (source === undefined) throw new Error('it is nothing to scan');
    return source;
  }

  async #setUp(scopes?: readonly Scope[]): Promise<SkillSource[]> {
    const { agent, projects, catalogs, search } = this.at;
    const sources: SkillSource[] = [];
    for (const catalog of scopes ? [search.catalog] : catalogs) {
      sources.push(
        ...whole(await discoverInstalled({ projects, agent, scopes, shallow: true }, { ...search, catalog })),
      );
    }
    return sources;
  }

  async #servers(text: string, separator = ''): Promise<SkillSource[]> {
    const called = asInToolName(text);
    const meant: SkillSource[] = [];
    for (const source of await this.#setUp()) {
      if (source.kind !== 'mcp_server' && source.kind !== 'settings') continue;
      const { name, kind, unread } = await source.load();
      const own = asInToolName((name ?? '') + separator);
      const isNamed = kind === 'mcp_server' && (separator ? called.startsWith(own) : called === own);
      // A file that could not be taken apart may hold any server.
      if (isNamed || (name === null && (kind === 'mcp_server' || unread.length > 0))) meant.push(source);
    }
    return meant;
  }
}
