import type { Skill } from '../skill/skill.js';

/** The SHA-256 of a file, read or not, or else of the innermost archive that holds it. */
export function hashOfFile(skill: Skill, path: string): string | undefined {
  const unread = skill.unread.find(({ file }) => file === path);
  // What a link leads to can change while every byte of the skill stays the same.
  if (unread?.cause === 'link') return undefined;
  const own = unread?.sha256 ?? skill.files.find((file) => file.path === path)?.sha256;
  const member = path.lastIndexOf('!/');
  return own ?? (member < 0 ? skill.archives.at(-1)?.sha256 : hashOfFile(skill, path.slice(0, member)));
}
