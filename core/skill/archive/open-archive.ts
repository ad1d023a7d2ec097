import { archiveFormat } from '../content-type.js';
import { baseName, bufferOf, causeOf, type Member, type UnreadMember } from '../member.js';
import { type Allowance, AllowanceSpent } from './allowance.js';
import { listGzip } from './gzip.js';
import { listTar } from './tar.js';
import { embeddedZip, listZip } from './zip.js';

export interface Archive {
  /** In the archive's own order. A name may come twice. */
  readonly members: readonly Member[];
  /** Why the listing stopped early, if it did. */
  readonly fault?: Pick<UnreadMember, 'cause' | 'reason'>;
}

const ESCAPING_NAME = /^[\\/]|^[a-z]:[\\/]|(?:^|[\\/])\.\.(?:[\\/]|$)/i;

export function canOpen(bytes: Uint8Array): boolean {
  return archiveFormat(bytes) !== undefined || embeddedZip(bytes) !== undefined;
}

/** Lists an archive in memory. Nothing is ever written to disk, and a fault keeps what came before it. */
export async function openArchive(path: string, bytes: Uint8Array, allowance: Allowance): Promise<Archive> {
  if (!canOpen(bytes)) {
    const reason = 'packed in a format that cannot be opened (zip, tar and gzip can)';
    return { members: [], fault: { cause: 'unsupported', reason } };
  }
  const members: Member[] = [];
  const format = archiveFormat(bytes);
  const zip = embeddedZip(bytes);
  try {
    if (format === 'gzip') await listGzip(baseName(path), bufferOf(bytes), allowance, members);
    else if (format === 'tar') await listTar([bufferOf(bytes)], allowance, members);
    else await listZip(zip ?? bufferOf(bytes), allowance, members);
    if (format === 'zip' && zip && zip.byteOffset > bytes.byteOffset) throw new Error('its start is in no listing');
    return { members: members.map(confine) };
  } catch (error) {
    return { members: members.map(confine), fault: faultOf(error, 'broken archive') };
  }
}

export function faultOf(error: unknown, what: string): Pick<UnreadMember, 'cause' | 'reason'> {
  if (error instanceof AllowanceSpent) return { cause: 'limit', reason: error.message };
  return { cause: 'unreadable', reason: `${what}: ${causeOf(error)}` };
}

/** Gives a member the path that a careful extractor would, and remembers a name that pointed elsewhere. */
export function confine(member: Member): Member {
  const escapes = ESCAPING_NAME.test(member.path);
  const parts = escapes ? member.path.replace(/^[a-z]:/i, '').split(/[\\/]/) : member.path.split('/');
  const path = parts.filter((part) => part !== '' && part !== '.' && part !== '..').join('/') || '(unnamed)';
  return escapes ? { ...member, path, escapingName: member.path } : { ...member, path };
}
