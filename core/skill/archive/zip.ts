import type { Entry } from 'yauzl';
import { zlib } from '../../lazy-libraries.js';
import { bufferOf, causeOf, isExecutable, type Member, unreadMember } from '../member.js';
import { type Allowance, AllowanceSpent } from './allowance.js';

const END_RECORD = Buffer.from('PK\x05\x06', 'latin1');
const END_RECORD_SIZE = 22;
const MAX_COMMENT_SIZE = 0xffff;
const DIRECTORY_ENTRY = 0x02014b50;
const STORED = 0;
const DEFLATED = 8;
const UTF8_NAME = 0x800;
const FILE_TYPE = 0o170000;
const SYMLINK = 0o120000;
const MAX_LINK_SIZE = 4096;
const PLAIN_PATH = /^[\w./@+-]+$/;

/** The zip inside these bytes. `unzip` and Python open one that is glued to an image or a script, so we do too. */
export function embeddedZip(bytes: Uint8Array): Buffer | undefined {
  const buffer = bufferOf(bytes);
  const tailStart = Math.max(0, buffer.length - END_RECORD_SIZE - MAX_COMMENT_SIZE);
  const found = buffer.subarray(tailStart).lastIndexOf(END_RECORD);
  const end = tailStart + found;
  if (found < 0 || end + END_RECORD_SIZE > buffer.length) return undefined;
  const directory = end - buffer.readUInt32LE(end + 12);
  const start = directory - buffer.readUInt32LE(end + 16);
  if (start < 0 || buffer.readUInt32LE(directory) !== DIRECTORY_ENTRY) return undefined;
  return buffer.subarray(start, end + END_RECORD_SIZE + buffer.readUInt16LE(end + 20));
}

export async function listZip(bytes: Buffer, allowance: Allowance, members: Member[]): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  // yauzl gives up on the whole archive at a bad name or size, which would hide the other entries.
  const zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false, validateEntrySizes: false });
  let packedSize = 0;
  for await (const entry of zip.eachEntry()) {
    // Info-ZIP and macOS write UTF-8 names without setting the flag.
    const path = yauzl.getFileNameLowLevel(UTF8_NAME, entry.fileNameRaw, entry.extraFields, false);
    allowance.spendOnEntry(path);
    if (path.endsWith('/') && entry.uncompressedSize === 0) continue;
    try {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      packedSize += entry.compressedSize;
      if (packedSize > bytes.length) throw new Error('it overlaps other entries');
      const packed = bytes.subarray(fileDataStart, fileDataStart + entry.compressedSize);
      members.push(...membersOf(path, entry, packed, allowance));
    } catch (error) {
      if (error instanceof AllowanceSpent) throw error;
      members.push(unreadMember(path, 'unreadable', `cannot be read: ${causeOf(error)}`));
    }
  }
  if (!endsDirectory(bytes, Number(zip.readEntryCursor))) throw new Error('it holds more entries than it declares');
}

function endsDirectory(bytes: Buffer, offset: number): boolean {
  return offset + 4 > bytes.length || bytes.readUInt32LE(offset) !== DIRECTORY_ENTRY;
}

function membersOf(path: string, entry: Entry, packed: Buffer, allowance: Allowance): Member[] {
  const method = entry.compressionMethod;
  if (entry.isEncrypted()) return [unreadMember(path, 'encrypted', 'encrypted with a password')];
  if (method !== STORED && method !== DEFLATED) {
    return [unreadMember(path, 'unsupported', `packed with zip method ${method}, which cannot be opened`)];
  }
  const size = method === STORED ? packed.length : entry.uncompressedSize;
  const read = () => {
    allowance.spend(size);
    return method === STORED || packed.length === 0 ? packed : inflate(packed, size);
  };
  const mode = entry.externalFileAttributes >>> 16;
  const isLink = (mode & FILE_TYPE) === SYMLINK && size <= MAX_LINK_SIZE;
  const file: Member = { kind: 'file', path, size, executable: isExecutable(mode), read };
  if (!isLink) return [file];
  const link: Member = { kind: 'link', path, destination: read().toString() };
  // Some extractors write a link as a file, so one that holds more than a path is also read as that file.
  return PLAIN_PATH.test(link.destination) ? [link] : [link, file];
}

function inflate(packed: Buffer, size: number): Buffer {
  try {
    return zlib().inflateRawSync(packed, { maxOutputLength: Math.max(size, 1) });
  } catch (error) {
    throw error instanceof RangeError ? new Error('it is larger than the archive declares') : error;
  }
}
