import { baseName, causeOf, comparePaths, type Member } from '../member.js';
import { type Child, type Exclusion, type Folder, joinPath } from './folder.js';
import { isCommandPath, layoutOf, standsAlone } from './layout.js';

/** `path` runs from the top of the search, and `id` is the same however the thing was reached. */
export type Found = { readonly path: string; readonly id: string } & (
  | { readonly kind: 'skill' | 'plugin'; readonly folder: Folder }
  | { readonly kind: 'command' | 'archive'; member(): Member }
  | { readonly kind: 'unlistable'; readonly cause: string }
);

interface Visit {
  readonly folder: Folder;
  readonly path: string;
  /** What the files here are already scanned with. */
  readonly owner?: 'skill' | 'plugin';
  /** How many levels further the search may go. */
  readonly reach: number;
}

const ARCHIVE_NAME = /\.(?:zip|skill|tar|tgz|tar\.gz)$/i;
const INSIDE_GIT = /(?:^|\/)\.git\//;
/** People link these whole, as `.claude/skills -> ../.agents/skills`. */
const LINKED_COLLECTIONS = new Set(['.claude', '.agents', 'skills', 'commands', 'agents']);
/** Such a link could lead to `/`. */
const REACH_BEYOND_LINK = 3;

/** Finds what a tree holds to scan. `location` is where its top lies, since `.claude` may be above it. */
export function searchTree(root: Folder, location: string, excluded: Exclusion): { found: Found[]; strays: number } {
  const found: Found[] = [];
  let strays = 0;
  const seen = new Set<string>();
  const pending: Visit[] = [{ folder: root, path: '', reach: Infinity }];
  // Links wait for the real folders, so that a skill reached both ways goes by its own path.
  const links: Visit[] = [];
  const next = () => pending.pop() ?? links.pop();

  for (let visit = next(); visit !== undefined; visit = next()) {
    const { folder, path: at } = visit;
    if (seen.has(folder.id)) continue;
    seen.add(folder.id);
    let children: readonly Child[];
    try {
      children = folder.list();
    } catch (error) {
      if (!visit.owner) found.push({ kind: 'unlistable', path: at, id: folder.id, cause: causeOf(error) });
      continue;
    }
    const layout = layoutOf(baseName(at || location), children);
    const kind = layout === 'plugin' && visit.owner === 'skill' ? undefined : layout;
    if (kind !== undefined) found.push({ kind, path: at, id: folder.id, folder });
    const owner = kind ?? visit.owner;
    const reach = kind === undefined ? visit.reach - 1 : Infinity;

    for (const child of children.toSorted((a, b) => comparePaths(b.name, a.name))) {
      const path = joinPath(at, child.name);
      if (excluded(path)) continue;
      if (child.kind === 'folder') {
        if (reach >= 0) pending.push({ folder: child.folder, path, owner, reach });
        continue;
      }
      const linked = owner === 'skill' ? undefined : child.linked?.();
      const loose = { path, id: `${folder.id}/${child.name}`, member: () => child.member(child.name) };
      if (linked && standsAlone(child)) links.push({ folder: linked, path, reach: 0 });
      else if (owner !== undefined) continue;
      else if (linked && LINKED_COLLECTIONS.has(child.name))
        links.push({ folder: linked, path, reach: REACH_BEYOND_LINK });
      else if (isCommandPath(joinPath(location, path))) found.push({ kind: 'command', ...loose });
      else if (ARCHIVE_NAME.test(child.name)) found.push({ kind: 'archive', ...loose });
      else if (!INSIDE_GIT.test(path)) strays++;
    }
  }
  return { found, strays };
}
