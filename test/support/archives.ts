import { buffer } from 'node:stream/consumers';
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import tarStream from 'tar-stream';

/** Entries are `{ path: content }`, or a list of `{ path, content, ... }` for repeated names, links and lies. */
const listOf = (entries) =>
  Array.isArray(entries) ? entries : Object.entries(entries).map(([path, content]) => ({ path, content }));

/** An entry may also set `link`, `stored`, `encrypted`, `method` and `declaredSize`. */
export function zip(entries): Buffer {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const entry of listOf(entries)) {
    const name = Buffer.from(entry.path);
    const content = Buffer.from(entry.link ?? entry.content);
    const packed = entry.stored ? content : deflateRawSync(content);
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(20, 0);
    shared.writeUInt16LE(entry.encrypted ? 1 : 0, 2);
    shared.writeUInt16LE(entry.method ?? (entry.stored ? 0 : 8), 4);
    shared.writeUInt32LE(crc32(content), 10);
    shared.writeUInt32LE(packed.length, 14);
    shared.writeUInt32LE(entry.declaredSize ?? content.length, 18);
    shared.writeUInt16LE(name.length, 22);
    const placement = Buffer.alloc(14);
    placement.writeUInt16LE(entry.link === undefined ? 0o100644 : 0o120777, 8);
    placement.writeUInt32LE(offset, 10);
    bodies.push(Buffer.from('PK\x03\x04'), shared, name, packed);
    directory.push(Buffer.from('PK\x01\x02\x14\x03'), shared, placement, name);
    offset += 30 + name.length + packed.length;
  }
  const listing = Buffer.concat(directory);
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  end.writeUInt16LE(listOf(entries).length, 8);
  end.writeUInt16LE(listOf(entries).length, 10);
  end.writeUInt32LE(listing.length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...bodies, listing, end]);
}

/** An entry may also set `link` and a tar `type`. */
export function tar(entries): Promise<Buffer> {
  const pack = tarStream.pack();
  for (const { path, content, link, type = link === undefined ? 'file' : 'symlink' } of listOf(entries)) {
    pack.entry({ name: path, type, linkname: link }, Buffer.from(content ?? ''));
  }
  pack.finalize();
  return buffer(pack);
}

export async function tarGz(entries): Promise<Buffer> {
  return gzipSync(await tar(entries));
}
