import { SHORT_DIGITS, shortDigest } from '../digest.js';
import { TOOL_LIST } from '../mcp/tool-list.js';
import type { Role } from '../setup/declaration.js';
import { hashAsReceived } from '../skill/sent-skill.js';
import type { Skill } from '../skill/skill.js';
import type { LockEntry } from './lock.js';

export type Identity = Pick<LockEntry, 'content_hash' | 'launch_hash' | 'tools_hash'>;

const LAUNCHING: readonly Role[] = ['command', 'address', 'package'];

const toolListOf = ({ kind, files }: Skill) =>
  kind === 'mcp_server' ? files.find(({ path, carried }) => carried && path === TOOL_LIST) : undefined;

/** What Git rewrites at every commit or fetch, and what differs from clone to clone. Its hooks are not among these. */
const BOOKKEEPING =
  /^\.git\/(?:[A-Z_]+|index|config|description|packed-refs|shallow|(?:objects|refs|logs|info)(?:\/.*)?|hooks\/[\w-]+\.sample)$/;

export const isBookkeeping = (path: string): boolean => BOOKKEEPING.test(path);

/** The content that goes on record: the same in every clone, and whether or not a server was asked for its tools. */
export function asRecorded(skill: Skill): Skill {
  const tools = toolListOf(skill);
  const isServer = skill.kind === 'mcp_server';
  const files = skill.files.filter((file) => file !== tools && !isBookkeeping(file.path));
  if (!isServer && files.length === skill.files.length) return skill;
  const unread = skill.unread.filter(({ file }) => !isBookkeeping(file) && !(isServer && file === TOOL_LIST));
  const bare = { ...skill, files, unread };
  return { ...bare, contentHash: hashAsReceived(bare) };
}

/** An act holds only the start of a long command, and only the host of an address. This covers the whole of each. */
function launchHashOf({ kind, entry, files }: Skill): string | undefined {
  const declarations = kind === 'mcp_server' ? files.find(({ path }) => path === entry)?.declarations : undefined;
  const launch = declarations?.flatMap(({ role, value }) => (LAUNCHING.includes(role) ? value : []));
  return launch && shortDigest(launch.sort());
}

export function identityOf(skill: Skill): Identity {
  return {
    content_hash: asRecorded(skill).contentHash,
    launch_hash: launchHashOf(skill),
    tools_hash: toolListOf(skill)?.sha256,
  };
}

/** Tells an entry of this very content. A Markdown file that was approved alone is installed as SKILL.md. */
export function contentTest(skill: Skill): (entry: LockEntry) => boolean {
  const { contentHash, files, unread } = asRecorded(skill);
  const [lone] = files.length === 1 && unread.length === 0 && files[0]?.path === 'SKILL.md' ? files : [];
  const isLone = (hash: string, _: number, all: string[]) =>
    all.length === 1 && hash === lone?.sha256.slice(0, SHORT_DIGITS);
  return (entry) =>
    entry.content_hash === contentHash || (entry.kind === 'file' && Object.values(entry.files).some(isLone));
}

export const hasOtherTools = (a: Identity, b: Identity): boolean =>
  a.tools_hash !== undefined && b.tools_hash !== undefined && a.tools_hash !== b.tools_hash;
