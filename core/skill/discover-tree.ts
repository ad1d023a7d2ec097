import { posix } from 'node:path';
import { liesIn } from '../paths.js';
import type { ComponentKind } from '../setup/component.js';
import { SetUpInTree } from '../setup/in-tree.js';
import { placedSource } from '../setup/placed.js';
import { type Ground, withSettingsMasked } from '../setup/reach.js';
import type { Volume } from '../setup/volume.js';
import { type Discovery, discovered, failed, isBarren, merged, withStrays } from './discovery.js';
import { type AssemblyOptions, skillFromFiles } from './from-files.js';
import { pastLimit, type SkillLimits } from './limits.js';
import { causeOf, type FileMember, type Member } from './member.js';
import type { Skill } from './skill.js';
import { type Folder, joinPath, membersUnder } from './tree/folder.js';
import { type Layout, standsAlone } from './tree/layout.js';
import { referredMembers } from './tree/referred.js';
import { type Found, type Search, searchTree } from './tree/search.js';

/** A folder or an archive to search, with what differs between the two. */
export interface Tree extends Search {
  readonly target: string;
  /** What the targets below the top start with. */
  readonly prefix: string;
  /** The disk, or the archive alone. */
  readonly volume: Volume;
  readonly onDisk?: boolean;
  /** Whoever asks has found the agents' other files already. */
  readonly wholeOnly?: boolean;
  /** It was met during a search, and nobody asked for it by name. */
  readonly incidental?: boolean;
  /** False for something that an earlier path has already yielded. */
  claim(id: string): boolean;
  /** What a skill at this path needs beyond its own folder. */
  context(path: string, folder?: Folder): AssemblyOptions & { readonly shared?: readonly Member[] };
  /** Searches an archive that lies in no skill. */
  searchArchive(target: string, read: () => Uint8Array): Promise<Discovery>;
}

/** `barren` means that the tree holds nothing to scan, as opposed to nothing new. */
export async function discoverTree(tree: Tree, limits: SkillLimits): Promise<Discovery & { readonly barren: boolean }> {
  const ground = groundOf(tree, limits);
  const setUp = new SetUpInTree(ground, tree.location, tree.onDisk === true);
  const { found, strays, markdown } = searchTree(tree, (...folder) => tree.wholeOnly || setUp.visit(...folder));
  const wholes = found.flatMap((item) => (item.kind === 'whole' ? { path: item.path, kind: item.layout.kind } : []));
  const catalogued = setUp.finish(wholes, tree.claim);
  const parts: Discovery[] = [catalogued.discovery];
  const taken = new Set<string>();
  /** False when these hold nothing to scan. */
  const take = async (items: readonly Found[]) => {
    const fresh = items.filter((item) => tree.claim(item.id));
    for (const item of items) for (const path of loosePathsOf(item, tree, limits)) taken.add(path);
    for (const item of fresh) parts.push(await discoverItem(item, tree, ground));
    return catalogued.any || fresh.length < items.length || !parts.every(isBarren);
  };
  const barren = !(await take(found)) && (tree.incidental === true || !(await take(markdown)));
  const others = strays
    .filter((path) => !taken.has(path))
    .map((path) => tree.prefix + path)
    .filter((target) => !catalogued.taken.has(target));
  return { ...merged([...parts, withStrays(others)]), barren };
}

function groundOf({ volume, catalog, location, prefix, excluded }: Tree, limits: SkillLimits): Ground {
  const inner = (path: string) => posix.relative(location, path);
  return {
    volume,
    catalog,
    limits,
    tops: [location],
    shown: (path) => {
      if (path === location) return prefix.slice(0, -1);
      return liesIn(path, location) ? prefix + inner(path) : posix.join(prefix, inner(path)).replace(/(?<=.)\/$/, '');
    },
    excluded: (path) => path !== location && liesIn(path, location) && excluded(inner(path)),
  };
}

function loneSkillMembers(item: Found & { kind: 'lone skill' }, tree: Tree, limits: SkillLimits): Member[] {
  const excluded = (path: string) => tree.excluded(posix.join(item.path, '..', path));
  return referredMembers(item.member(), item.folder, excluded, limits);
}

/** The files that the search took for strays, and that are scanned as this after all. */
function loosePathsOf(item: Found, tree: Tree, limits: SkillLimits): string[] {
  if (item.kind !== 'lone skill') return item.kind === 'markdown' ? [item.path] : [];
  return loneSkillMembers(item, tree, limits).map(({ path }) => posix.join(item.path, '..', path));
}

async function discoverItem(item: Found, tree: Tree, ground: Ground): Promise<Discovery> {
  const { limits, catalog } = ground;
  const target = item.path === '' ? tree.target : tree.prefix + item.path;
  if (item.kind === 'unlistable') return failed('invalid', target, `cannot be listed: ${item.cause}`);
  if (item.kind === 'archive') {
    const member = item.member();
    if (member.kind === 'unread' && member.cause !== 'special') return failed('invalid', target, member.reason);
    const inside = member.kind === 'file' ? await discoverPacked(target, member, tree, limits) : discovered({});
    return isBarren(inside) ? withStrays([target]) : inside;
  }
  const path = posix.join(tree.location, item.path);
  const root = ground.shown(item.kind === 'whole' ? path : posix.dirname(path));
  const found = (kind: ComponentKind, read: () => Promise<Skill>) =>
    discovered({ sources: [placedSource({ target, kind, root, slot: catalog.around(path) }, read)] });
  if (item.kind === 'lone skill') {
    return found('skill', () => skillFromFiles(target, loneSkillMembers(item, tree, limits), limits, { alone: true }));
  }
  // Markdown in a folder with nothing else to scan is judged as a prompt, and is no skill to install.
  const layout: Layout = item.kind === 'whole' ? item.layout : { kind: 'command', entry: posix.basename(path) };
  return found(layout.kind, async () => {
    const { shared = [], ...options } = tree.context(item.path, item.kind === 'whole' ? item.folder : undefined);
    const own = item.kind === 'whole' ? membersOf(item, tree, ground) : [item.member()];
    return skillFromFiles(target, [...shared, ...own], limits, { ...options, ...layout, alone: item.kind !== 'whole' });
  });
}

/** A plugin leaves its skills to their own verdicts. Its folder may be somebody's project too, with their keys in it. */
function membersOf(item: Found & { kind: 'whole' }, tree: Tree, ground: Ground): Member[] {
  const excluded = (path: string) => tree.excluded(joinPath(item.path, path));
  if (item.layout.kind === 'skill') return membersUnder(item.folder, excluded);
  const inFull = (path: string) => posix.join(tree.location, item.path, path);
  return membersUnder(item.folder, excluded, (child, path) => standsAlone(child, inFull(path), tree.catalog)).map(
    (member) => withSettingsMasked(member, inFull(member.path), ground),
  );
}

export async function discoverPacked(
  target: string,
  file: FileMember,
  tree: Pick<Tree, 'searchArchive'>,
  limits: SkillLimits,
): Promise<Discovery> {
  if (file.size > limits.maxSkillSize) return failed('too-large', target, pastLimit(limits, 'maxSkillSize'));
  try {
    return await tree.searchArchive(target, file.read);
  } catch (error) {
    return failed('invalid', target, `cannot be read: ${causeOf(error)}`);
  }
}
