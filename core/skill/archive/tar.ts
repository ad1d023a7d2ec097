import type { Header } from 'tar-stream';
import { pastLimit } from '../limits.js';
import { fileMember, isExecutable, type Member, specialMember, unreadMember } from '../member.js';
import type { Allowance } from './allowance.js';

interface Held {
  readonly path: string;
  readonly size: number;
  /** Among the members. */
  readonly index: number;
}

const SPECIAL_TYPES = new Set(['fifo', 'block-device', 'character-device']);
/** Room is made in large steps, so that the members are not sorted again for each new one. */
const SHARE_KEPT = 0.75;

/** A tar can only be read from the start, so its members are kept in memory as they pass. */
export async function listTar(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  allowance: Allowance,
  members: Member[],
): Promise<void> {
  const extract = (await import('tar-stream')).default.extract();
  const room = allowance.memory;
  const held: Held[] = [];
  let failure: unknown;

  const feed = async () => {
    try {
      for await (const chunk of chunks) {
        if (extract.destroying) return;
        if (!extract.write(chunk)) await drained();
      }
    } catch (error) {
      failure = error;
    }
    extract.end(undefined);
  };
  const drained = () =>
    new Promise<void>((resolve) => {
      const done = () => {
        extract.off('drain', done).off('close', done);
        resolve();
      };
      extract.on('drain', done).on('close', done);
    });

  const feeding = feed();
  try {
    for await (const entry of extract) {
      const { header } = entry;
      allowance.spendOnEntry(header.name + (header.linkname ?? ''));
      if (header.type === 'directory') continue;
      const listed = withoutContent(header, allowance);
      if (listed !== undefined) members.push(listed);
      const bytes = Buffer.allocUnsafeSlow(listed === undefined ? header.size : 0);
      let filled = 0;
      for await (const chunk of entry) filled += (chunk as Buffer).copy(bytes, filled);
      if (listed !== undefined) continue;
      if (filled > 0) held.push({ path: header.name, size: filled, index: members.length });
      members.push({ ...fileMember(header.name, bytes.subarray(0, filled)), executable: isExecutable(header.mode) });
      allowance.memory -= filled;
      if (allowance.memory < 0) dropLargest(held, members, allowance, room * (1 - SHARE_KEPT));
    }
  } catch (error) {
    failure ??= error;
  }
  await feeding;
  if (failure !== undefined) throw failure;
}

function withoutContent(header: Header, { limits }: Allowance): Member | undefined {
  const { name: path, type } = header;
  const destination = header.linkname ?? '';
  if (type === 'symlink') return { kind: 'link', path, destination };
  if (type === 'link') {
    // A hard link names its file from the top of the archive.
    const depth = path.split('/').filter((part) => part !== '' && part !== '.').length - 1;
    const up = destination.startsWith('/') ? '' : '../'.repeat(Math.max(depth, 0));
    return { kind: 'link', path, destination: up + destination };
  }
  if (SPECIAL_TYPES.has(type)) return specialMember(path);
  return header.size > limits.maxFileSize ? unreadMember(path, 'limit', pastLimit(limits, 'maxFileSize')) : undefined;
}

function dropLargest(held: Held[], members: Member[], allowance: Allowance, wanted: number): void {
  held.sort((a, b) => a.size - b.size);
  while (allowance.memory < wanted) {
    const largest = held.pop();
    if (largest === undefined) return;
    members[largest.index] = unreadMember(largest.path, 'limit', pastLimit(allowance.limits, 'maxSkillSize'));
    allowance.memory += largest.size;
  }
}
