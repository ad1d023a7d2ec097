import { decodeBytes } from '../text/decode-bytes.js';
import type { SkillFile } from './skill.js';

const STORE = '(?:^|/)\\.git/(?:modules/[^\\0]{1,200}/|lfs/)?objects';
const LOOSE_OBJECT = '(?:[0-9a-f]{2}/){1,2}[0-9a-f]{38,64}';
const PACK = 'pack/(?:pack-[0-9a-f]{40,64}\\.(?:pack|idx|rev|bitmap|mtimes)|multi-pack-index)';
const GIT_OBJECT = new RegExp(`${STORE}(?=/(?:${LOOSE_OBJECT}|${PACK}|info/commit-graph)$)`);

const STORE_PATH = '\\.git\\W{1,6}(?:lfs\\W{1,6})?objects';
const OBJECT_READER = '\\b(?:cat-file|unpack-file|unpack-objects)\\b';
const OBJECT_BY_HASH = '\\bgit\\b.{0,80}\\b(?:show|checkout|restore|archive) .{0,40}\\b[0-9a-f]{40}\\b';
const REFERENCE = new RegExp([STORE_PATH, OBJECT_READER, OBJECT_BY_HASH].join('|'), 'i');
const INSIDE_GIT = /(?:^|\/)\.git\//;

/** The object store that holds this path. A file there that Git would not have named so is read like any other. */
export function gitStoreOf(path: string): string | undefined {
  const match = GIT_OBJECT.exec(path);
  return match === null ? undefined : path.slice(0, match.index + match[0].length);
}

export function refersToGitStore(files: readonly SkillFile[], linkedPaths: readonly string[]): boolean {
  const isSample = (path: string) => INSIDE_GIT.test(path) && path.endsWith('.sample');
  return (
    linkedPaths.some((path) => INSIDE_GIT.test(`${path}/`)) ||
    files.some((file) => file.type === 'text' && !isSample(file.path) && REFERENCE.test(decodeBytes(file.bytes)))
  );
}
