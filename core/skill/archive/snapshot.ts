import type { Archive } from './open-archive.js';

/** One folder of a repository's archive, whose files all sit under a root folder with a name of its own. */
export function snapshotFolder({ members, fault }: Archive, folder: string): Archive {
  const prefix = folder
    .split('/')
    .flatMap((name) => (name === '' || name === '.' ? [] : `${name}/`))
    .join('');
  const inside = members.flatMap((member) => {
    const path = member.path.slice(member.path.indexOf('/') + 1);
    return path.startsWith(prefix) ? { ...member, path: path.slice(prefix.length) } : [];
  });
  return { members: inside, fault };
}
