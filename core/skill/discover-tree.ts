import { type Discovery, discovered, failed, isBarren, merged } from './discovery.js';
import { type AssemblyOptions, skillFromFiles } from './from-files.js';
import { pastLimit, type SkillLimits } from './limits.js';
import { causeOf, type FileMember, type Member } from './member.js';
import { type Exclusion, type Folder, joinPath, membersUnder } from './tree/folder.js';
import { standsAlone } from './tree/layout.js';
import { type Found, searchTree } from './tree/search.js';

/** A folder or an archive to search, with what differs between the two. */
export interface Tree {
  readonly root: Folder;
  readonly target: string;
  /** What the targets below the top start with. */
  readonly prefix: string;
  /** Where the top lies, for the folders above it that matter. */
  readonly location: string;
  readonly excluded: Exclusion;
  /** False for something that an earlier path has already yielded. */
  claim(id: string): boolean;
  /** What a skill at this path needs beyond its own folder. */
  context(path: string, folder?: Folder): AssemblyOptions & { readonly shared?: readonly Member[] };
  /** Searches an archive that lies in no skill. */
  searchArchive(target: string, read: () => Uint8Array): Promise<Discovery>;
}

/** `barren` means that the tree holds nothing to scan, as opposed to nothing new. */
export async function discoverTree(tree: Tree, limits: SkillLimits): Promise<Discovery & { readonly barren: boolean }> {
  const { found, strays } = searchTree(tree.root, tree.location, tree.excluded);
  const fresh = found.filter((item) => tree.claim(item.id));
  const parts = [discovered({ strayFiles: strays })];
  for (const item of fresh) parts.push(await discoverItem(item, tree, limits));
  const discovery = merged(parts);
  return { ...discovery, barren: fresh.length === found.length && isBarren(discovery) };
}

async function discoverItem(item: Found, tree: Tree, limits: SkillLimits): Promise<Discovery> {
  const target = item.path === '' ? tree.target : tree.prefix + item.path;
  if (item.kind === 'unlistable') return failed('invalid', target, `cannot be listed: ${item.cause}`);
  if (item.kind === 'archive') {
    const member = item.member();
    if (member.kind === 'unread' && member.cause !== 'special') return failed('invalid', target, member.reason);
    const inside = member.kind === 'file' ? await discoverPacked(target, member, tree, limits) : discovered({});
    return isBarren(inside) ? discovered({ strayFiles: 1 }) : inside;
  }
  const kind = item.kind;
  const load = async () => {
    const { shared = [], ...options } = tree.context(item.path, 'folder' in item ? item.folder : undefined);
    const excluded = (path: string) => tree.excluded(joinPath(item.path, path));
    const own =
      'folder' in item
        ? membersUnder(item.folder, excluded, kind === 'plugin' ? standsAlone : undefined)
        : [item.member()];
    const entry = kind === 'command' ? own[0]?.path : undefined;
    return skillFromFiles(target, [...shared, ...own], limits, { ...options, kind, entry });
  };
  return discovered({ sources: [{ target, load }] });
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
