import type { Member } from '../member.js';
import type { Child, Folder } from './folder.js';

/** A name may hold thousands of slashes. Below this depth the rest of it counts as one file's name. */
const MAX_DEPTH = 32;

/** The members whose paths start with `prefix`, as a folder. */
export function archiveFolder(members: readonly Member[], prefix = '', depth = 0): Folder {
  return {
    id: prefix,
    list() {
      const children: Child[] = [];
      const folders = new Map<string, Member[]>();
      for (const member of members) {
        const slash = depth < MAX_DEPTH ? member.path.indexOf('/', prefix.length) : -1;
        const name = member.path.slice(prefix.length, slash < 0 ? undefined : slash);
        if (slash < 0) children.push({ kind: 'member', name, member: (path) => ({ ...member, path }) });
        else if (folders.get(name)?.push(member) === undefined) folders.set(name, [member]);
      }
      for (const [name, inside] of folders) {
        children.push({ kind: 'folder', name, folder: archiveFolder(inside, `${prefix}${name}/`, depth + 1) });
      }
      return children;
    },
  };
}
