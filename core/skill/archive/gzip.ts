import { zlib } from '../../lazy-libraries.js';
import { archiveFormat, HEAD_SIZE } from '../content-type.js';
import { pastLimit } from '../limits.js';
import { fileMember, type Member, unreadMember } from '../member.js';
import type { Allowance } from './allowance.js';
import { listTar } from './tar.js';

const CHUNK_SIZE = 256 * 1024;

/** Lists the tar inside, or else the one file, which is named as `gunzip` would name it. */
export async function listGzip(name: string, bytes: Buffer, allowance: Allowance, members: Member[]): Promise<void> {
  const head = await firstBytes(gunzip(bytes, allowance, HEAD_SIZE), HEAD_SIZE);
  if (archiveFormat(head) === 'tar') return listTar(gunzip(bytes, allowance), allowance, members);
  const { limits } = allowance;
  const path = name.replace(/(?<=.)\.gz$/i, '');
  const content = await firstBytes(gunzip(bytes, allowance), limits.maxFileSize + 1);
  if (content.length > limits.maxFileSize) {
    members.push(unreadMember(path, 'limit', pastLimit(limits, 'maxFileSize')));
  } else if (content.length > allowance.memory) {
    members.push(unreadMember(path, 'limit', pastLimit(limits, 'maxSkillSize')));
  } else {
    allowance.memory -= content.length;
    members.push(fileMember(path, content));
  }
}

/** At least this many bytes, if there are as many. The rest of the stream is dropped. */
export async function firstBytes(chunks: AsyncIterable<Uint8Array>, size: number): Promise<Buffer> {
  const taken: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    taken.push(chunk);
    length += chunk.length;
    if (length >= size) break;
  }
  return Buffer.concat(taken);
}

async function* gunzip(bytes: Buffer, allowance: Allowance, chunkSize = CHUNK_SIZE): AsyncGenerator<Buffer> {
  for await (const chunk of zlib().createGunzip({ chunkSize }).end(bytes)) {
    allowance.spend(chunk.length);
    yield chunk;
  }
}
