import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { causeOf, isExecutable, type Member, specialMember, unreadMember } from '../member.js';
import type { Child, Folder } from './folder.js';

/** What was listed as a file may be a link or a pipe by the time it is opened. */
const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

const HASHED_AT_ONCE = 1024 * 1024;

export function realPath(path: string | Buffer): Buffer {
  return fs.realpathSync.native(path, 'buffer');
}

/** Paths are bytes, because a name need not be UTF-8. Calls are synchronous, which is far faster for small files. */
export function diskFolder(real: Buffer): Folder {
  return new DiskFolder(real.toString('latin1'));
}

/** One is kept for each skill found, so it holds only its path, and as text: a small buffer pins its whole pool. */
class DiskFolder implements Folder {
  constructor(readonly id: string) {}

  list(): Child[] {
    const entries = fs.readdirSync(Buffer.from(this.id, 'latin1'), { withFileTypes: true, encoding: 'buffer' });
    return entries.map((entry): Child => {
      const name = entry.name.toString();
      const id = `${this.id}/${entry.name.toString('latin1')}`;
      if (entry.isDirectory()) return { kind: 'folder', name, folder: new DiskFolder(id) };
      const location = () => Buffer.from(id, 'latin1');
      return {
        kind: 'member',
        name,
        member: (path) => diskMember(location(), path),
        linked: entry.isSymbolicLink() ? () => linkedFolder(location()) : undefined,
      };
    });
  }
}

export function homeOf(folder: Folder): string {
  return Buffer.from(folder.id, 'latin1').toString();
}

export function diskMember(location: Buffer, path: string): Member {
  try {
    const stats = fs.lstatSync(location);
    if (stats.isSymbolicLink()) return { kind: 'link', path, destination: fs.readlinkSync(location) };
    if (!stats.isFile()) return specialMember(path);
    const { size } = stats;
    return {
      kind: 'file',
      path,
      size,
      executable: isExecutable(stats.mode),
      read: () => readStart(location, size, size),
      hash: () => hashOf(location, size),
    };
  } catch (error) {
    return unreadMember(path, 'unreadable', `cannot be read: ${causeOf(error)}`);
  }
}

function hashOf(location: Buffer, size: number): string {
  const hash = createHash('sha256');
  for (let from = 0; from < size; from += HASHED_AT_ONCE) hash.update(readStart(location, size, HASHED_AT_ONCE, from));
  return hash.digest('hex');
}

/** The first bytes, after `from`, of a regular file that was seen to have this size. */
export function readStart(location: Buffer, size: number, length: number, from = 0): Buffer {
  const descriptor = fs.openSync(location, OPEN_FLAGS);
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile() || stats.size !== size) throw new Error('it changed during the scan');
    const bytes = Buffer.allocUnsafeSlow(Math.min(size - from, length));
    for (let filled = 0; filled < bytes.length; ) {
      const count = fs.readSync(descriptor, bytes, filled, bytes.length - filled, from + filled);
      if (count === 0) throw new Error('it changed during the scan');
      filled += count;
    }
    return bytes;
  } finally {
    fs.closeSync(descriptor);
  }
}

function linkedFolder(location: Buffer): Folder | undefined {
  try {
    const real = realPath(location);
    return fs.statSync(real).isDirectory() ? diskFolder(real) : undefined;
  } catch {
    // A link that dangles or loops leads to no folder.
    return undefined;
  }
}
