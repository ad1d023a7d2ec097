import { sha256Of } from '../digest.js';
import { maskedPlacement } from '../findings/masked-scan.js';
import { declaredText } from '../setup/declaration.js';
import { safeText, shorten } from '../text/evidence.js';
import { contentType } from './content-type.js';
import { skillFromFiles } from './from-files.js';
import { pastLimit, type SkillLimits } from './limits.js';
import { bufferOf, comparePaths, targetError } from './member.js';
import type { Skill, SkillFile, UnreadFile } from './skill.js';

export const LONGEST_TARGET = 8192;
export const LONGEST_LABEL = 240;

interface SentFile extends Pick<SkillFile, 'path' | 'executable' | 'carried' | 'declarations'> {
  /** In base64. A file that has declarations has none. */
  readonly content?: string;
}

/** A skill that has been read, as JSON. Only its reader can know what was left unread, and what it was packed in. */
export interface SentSkill
  extends Pick<Skill, 'target' | 'kind' | 'placement' | 'entry' | 'unread' | 'escapes' | 'links' | 'archives'> {
  readonly name?: string | null;
  /** The members of bundled archives are among them. */
  readonly files: readonly SentFile[];
  readonly content_hash: string;
}

const NO_ENTRY = {
  name: null,
  author: null,
  description: null,
  frontmatter: { status: 'missing', fields: {} },
  unread: [],
} as const;

/** The name that comes from where a component lies, such as a server's key. A skill's is in its files. */
export function givenName({ kind, name }: Pick<SentSkill, 'kind' | 'name'>): string | null | undefined {
  return kind === 'skill' || kind === 'file' ? undefined : name && safeText(name, LONGEST_LABEL);
}

export function sentSkill(skill: Skill): SentSkill {
  const { kind, entry, unread, escapes, links, archives, contentHash } = skill;
  const files = skill.files.map(({ path, bytes, executable, carried, declarations }) => ({
    path,
    ...(declarations ? { declarations } : { content: bufferOf(bytes).toString('base64') }),
    executable,
    carried,
  }));
  // An entry's key is a stranger's text, which must not have the whole request refused.
  const target = shorten(skill.target.replaceAll('\0', '\ufffd'), LONGEST_TARGET);
  const placement = skill.placement && maskedPlacement(skill.placement);
  const name = givenName(skill);
  return { target, kind, placement, name, entry, files, unread, escapes, links, archives, content_hash: contentHash };
}

/** A declared file's bytes are made again, so that the hash is of what the layers are given. */
function contentOf(target: string, { path, content, declarations }: SentFile): Buffer {
  if (declarations) return Buffer.from(declaredText(declarations));
  if (content === undefined) throw targetError('invalid', target, `${path} has neither content nor declarations`);
  const decoded = Buffer.from(content, 'base64');
  // The decoder drops what it does not understand, and the rest would pass for the whole file.
  if (decoded.toString('base64') !== content) throw targetError('invalid', target, `${path} is not padded base64`);
  return decoded;
}

function decodedFiles({ target, entry, files }: SentSkill, limits: SkillLimits): SkillFile[] {
  const past = (what: string, limit: keyof SkillLimits) =>
    targetError('too-large', target, `${what} is ${pastLimit(limits, limit)}`);
  if (files.length > limits.maxFiles) throw past('it', 'maxFiles');
  if (new Set(files.map(({ path }) => path)).size < files.length) {
    throw targetError('invalid', target, 'two of its files have the same path');
  }
  let size = 0;
  return files.map((file) => {
    const { path, executable, carried, declarations } = file;
    const decoded = contentOf(target, file);
    const limit = path === entry ? 'maxSkillFileSize' : 'maxFileSize';
    if (decoded.length > limits[limit]) throw past(path, limit);
    size += decoded.length + (declarations ? JSON.stringify(declarations).length : 0);
    if (size > limits.maxSkillSize) throw past('it', 'maxSkillSize');
    // A small Buffer shares its memory, all of which would be copied to a worker.
    const bytes = new Uint8Array(decoded);
    const sha256 = sha256Of(bytes);
    return { path, bytes, sha256, type: declarations ? 'text' : contentType(bytes), executable, carried, declarations };
  });
}

/**
 * The content hash, from what travels. It is the reader's own for a skill that was read whole and has no links. The
 * sender's is never taken, or anybody could pass one skill off as another.
 */
export function hashAsReceived({
  files,
  unread,
  escapes,
  links = [],
}: Pick<Skill, 'escapes' | 'links'> & {
  readonly files: readonly Pick<SkillFile, 'path' | 'sha256'>[];
  readonly unread: readonly Pick<UnreadFile, 'file' | 'cause'>[];
}): string {
  const read = new Set(files.map(({ path }) => path));
  const lines = [
    ...files.map(({ path, sha256 }) => [path, sha256]),
    ...links.map(({ path, to }) => [path, 'link', to]),
    ...escapes.flatMap(({ file, kind, destination }) => (kind === 'link' ? [[file, 'link', destination]] : [])),
    ...unread.flatMap(({ file, cause }) => (cause === 'link' || read.has(file) ? [] : [[file, 'unread']])),
  ].map((line) => JSON.stringify(line));
  return sha256Of(lines.sort().join('\n'));
}

/** The skill as its sender had it. What the bytes can tell is worked out again, and one past a limit is refused. */
export async function receivedSkill(sent: SentSkill, limits: SkillLimits): Promise<Skill> {
  const { target, kind, placement, entry, escapes, links, archives } = sent;
  const files = decodedFiles(sent, limits).sort((a, b) => comparePaths(a.path, b.path));
  if (files.length + sent.unread.length === 0) throw targetError('unparsable', target, 'there are no files to scan');
  const main = files.find(({ path }) => path === entry);
  if (entry !== null && !main) throw targetError('invalid', target, `its entry, ${entry}, is not among its files`);
  const head =
    main && !main.declarations ? await skillFromFiles(target, [main], limits, { kind, entry: main.path }) : NO_ENTRY;
  const { name, author, description, frontmatter } = head;
  const told = sent.unread.some(({ file, gap }) => file === entry && gap);
  const unread = [...sent.unread, ...head.unread.filter(({ file }) => file === entry && !told)];
  return {
    target,
    kind,
    placement,
    entry,
    name: givenName(sent) ?? name,
    author,
    description,
    frontmatter,
    files,
    unread,
    escapes,
    links,
    archives,
    contentHash: hashAsReceived({ files, unread: sent.unread, escapes, links }),
  };
}
