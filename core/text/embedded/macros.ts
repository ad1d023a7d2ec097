import type { Budget } from './budget.js';

/** Every module begins with an attribute, and the first eight bytes of a chunk have nothing to refer back to. */
const MODULE_OPENING = '\0Attribut';
const CHUNK_SIZE = 4096;
const COMPRESSED_CHUNK = 0xb;

/** A token copies earlier bytes. The further into the chunk, the more of its bits give the distance. */
function expandChunk(packed: Buffer): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_SIZE);
  let size = 0;
  for (let at = 0; at < packed.length && size < CHUNK_SIZE; ) {
    const flags = packed.readUInt8(at++);
    for (let bit = 0; bit < 8 && at < packed.length && size < CHUNK_SIZE; bit++) {
      if (((flags >> bit) & 1) === 0) {
        chunk[size++] = packed.readUInt8(at++);
        continue;
      }
      const token = packed.readUInt8(at++) | ((packed[at++] ?? 0) << 8);
      const lengthBits = 16 - Math.max(4, 32 - Math.clz32(Math.max(0, size - 1)));
      const distance = (token >> lengthBits) + 1;
      const end = Math.min(CHUNK_SIZE, size + (token & ((1 << lengthBits) - 1)) + 3);
      for (; size < end; size++) chunk[size] = chunk[size - distance] ?? 0;
    }
  }
  return chunk.subarray(0, size);
}

/** The source of the VBA modules in a compound file, as far as each lies in consecutive sectors. */
export function* macroSources(bytes: Buffer, budget: Budget): Generator<string> {
  for (let found = bytes.indexOf(MODULE_OPENING, 2); found !== -1; ) {
    let source = '';
    let at = found - 2;
    while (at + 2 < bytes.length && bytes.readUInt16LE(at) >> 12 === COMPRESSED_CHUNK && budget.spend(CHUNK_SIZE)) {
      const end = at + (bytes.readUInt16LE(at) & 0xfff) + 3;
      source += expandChunk(bytes.subarray(at + 2, end)).toString('latin1');
      at = end;
    }
    if (source) yield source;
    found = bytes.indexOf(MODULE_OPENING, Math.max(at, found + 1));
  }
}
