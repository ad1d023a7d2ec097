import { sha256Of } from '../digest.js';
import { decodeBytes } from '../text/decode-bytes.js';
import { normalize, unifyLineEnds } from '../text/normalize.js';
import { Allowance } from './archive/allowance.js';
import { confine } from './archive/open-archive.js';
import { BundleReader, linksAmong } from './bundle-reader.js';
import { frontmatterSize, readFrontmatter } from './frontmatter.js';
import { hasManifest, identityOf, manifestOf } from './identity.js';
import { pastLimit, type SkillLimits } from './limits.js';
import { linkResolver } from './links.js';
import { comparePaths, fileMember, type Member, targetError } from './member.js';
import { ownScripts } from './own-scripts.js';
import { fileNamesIn } from './reading-order.js';
import type { Frontmatter, Skill, SkillFile } from './skill.js';

export interface GivenFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}

export interface AssemblyOptions {
  /** `skill` unless given. */
  readonly kind?: Skill['kind'];
  /** The entry's path, when it is not SKILL.md. */
  readonly entry?: string;
  /** The skill's real folder on disk, by which an absolute link can be seen to stay inside. */
  readonly home?: string;
  /** Shared by the skills of one archive. */
  readonly allowance?: Allowance;
  /** The entry came without its folder, so a script that it runs may exist and not be among the files. */
  readonly alone?: boolean;
}

const NOT_SUPPLIED =
  "the skill runs this script, which was not supplied: scan the skill's whole folder, or an archive of it";

const NO_FRONTMATTER: Frontmatter = { status: 'missing', fields: {} };

export function isEntryName(name: string): boolean {
  return name.toLowerCase() === 'skill.md';
}

/** The one place where a skill is put together, whether from a folder, an archive or a request. */
export async function skillFromFiles(
  target: string,
  given: readonly (GivenFile | Member)[],
  limits: SkillLimits,
  options: AssemblyOptions = {},
): Promise<Skill> {
  if (given.length === 0) throw targetError('unparsable', target, 'there are no files to scan');
  const { kind = 'skill', home, allowance = new Allowance(limits) } = options;
  const members = given.map((file) => ('kind' in file ? file : confine(fileMember(file.path, file.bytes))));
  const reader = new BundleReader(limits, allowance);
  const entryPath = entryPathOf(members, options);
  const listed = reader.list(members, '', home, entryPath);
  const entryMember = listed.find((member) => member.path === entryPath);
  const entry = entryMember && reader.readEntry(entryMember);
  const text = entry?.type === 'text' ? decodeBytes(entry.bytes) : '';
  const flaw = entry && flawOf(entry, text);
  if (entry && flaw) {
    if (members.length === 1)
      throw targetError('unparsable', target, `${entry.path === target ? 'it' : entry.path} ${flaw}`);
    reader.omissions.add(entry.path, 'unsupported', `the skill file ${flaw}`, entry.type !== 'text');
  } else if (entry && frontmatterSize(text) > limits.maxFrontmatterSize) {
    reader.omissions.add(entry.path, 'limit', pastLimit(limits, 'maxFrontmatterSize'));
  }

  let names: Set<string> | undefined;
  const others = listed.filter((member) => member !== entryMember);
  await reader.readRest(others, entry, () => (names ??= fileNamesIn(text)));

  const frontmatter = hasManifest(kind) ? NO_FRONTMATTER : readFrontmatter(text, limits.maxFrontmatterSize);
  const identity = identityOf(hasManifest(kind) ? manifestOf(text) : frontmatter.fields);
  if (options.alone) {
    const supplied = new Set(members.map(({ path }) => path));
    for (const path of ownScripts(normalize(unifyLineEnds(text)), identity.name)) {
      if (!supplied.has(path)) reader.omissions.add(path, 'unreadable', NOT_SUPPLIED);
    }
  }
  const files = reader.files.sort((a, b) => comparePaths(a.path, b.path));
  return {
    target,
    kind,
    entry: entry && !flaw ? entry.path : null,
    ...identity,
    frontmatter,
    files,
    unread: reader.omissions.unread(),
    escapes: reader.omissions.escapes.sort((a, b) => comparePaths(a.file, b.file)),
    ...(reader.links.length > 0 && { links: reader.links }),
    archives: [],
    contentHash: contentHashOf(members, files),
  };
}

function entryPathOf(members: readonly Member[], { kind = 'skill', entry, home }: AssemblyOptions): string | undefined {
  const paths = members.map((member) => member.path);
  // Upper case sorts first, so SKILL.md wins over its other spellings.
  const usual = paths.filter(isEntryName).sort()[0] ?? (paths.length === 1 ? paths[0] : undefined);
  const path = entry ?? (hasManifest(kind) ? undefined : usual);
  const member = members.findLast((candidate) => candidate.path === path);
  if (member?.kind !== 'link') return path;
  const end = linkResolver(linksAmong(members), home)(member);
  return end.ends === 'inside' ? end.path : undefined;
}

function flawOf(entry: SkillFile, text: string): string | undefined {
  if (entry.bytes.length === 0) return 'is empty';
  if (entry.type !== 'text') return 'is binary, not text';
  return /\S/.test(text) ? undefined : 'is blank';
}

/** What was not read counts by its name, so that adding it changes the hash. */
function contentHashOf(members: readonly Member[], files: readonly SkillFile[]): string {
  const read = new Set(files.map((file) => file.path));
  const lines = files.map((file) => JSON.stringify([file.path, file.sha256]));
  for (const member of members) {
    if (member.kind === 'link') lines.push(JSON.stringify([member.path, 'link', member.destination]));
    else if (!read.has(member.path)) lines.push(JSON.stringify([member.path, 'unread']));
  }
  return sha256Of(lines.sort().join('\n'));
}
