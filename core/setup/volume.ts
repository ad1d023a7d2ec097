import { statSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { liesIn } from '../paths.js';
import { linksAmong } from '../skill/bundle-reader.js';
import { linkResolver } from '../skill/links.js';
import type { Member } from '../skill/member.js';
import { archiveFolder } from '../skill/tree/archive-folder.js';
import { diskFolder, diskMember, realPath } from '../skill/tree/disk-folder.js';
import type { Folder } from '../skill/tree/folder.js';
import { finder } from '../skill/tree/referred.js';

export interface FolderThing {
  /** Its path with every link followed. */
  readonly real: string;
  readonly folder: Folder;
}

export interface FileThing {
  readonly real: string;
  member(path: string): Member;
}

/** The disk or an archive, where one file can name another by its path. */
export interface Volume {
  /** What an absolute path leads to. */
  at(path: string): FolderThing | FileThing | undefined;
}

export const DISK: Volume = {
  at(path) {
    try {
      const bytes = realPath(path);
      const real = bytes.toString().replaceAll(sep, '/');
      if (statSync(bytes).isDirectory()) return { real, folder: diskFolder(bytes) };
      return { real, member: (name) => diskMember(bytes, name) };
    } catch {
      // An agent runs as the same user, and finds nothing there either.
      return undefined;
    }
  },
};

/** The members of an archive, as if it were unpacked at `top`. */
export function archiveVolume(members: readonly Member[], top: string): Volume {
  const root = archiveFolder(members);
  const find = finder(root);
  const resolve = linkResolver(linksAmong(members));
  return {
    at(path) {
      if (!liesIn(path, top)) return undefined;
      const end = resolve({ kind: 'link', path: '\0', destination: posix.relative(top, path) });
      if (end.ends !== 'inside') return undefined;
      const real = posix.join(top, end.path);
      const child = end.path === '' ? { folder: root } : find(end.path);
      return child && ('folder' in child ? { real, folder: child.folder } : { real, member: child.member });
    },
  };
}
