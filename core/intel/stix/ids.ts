import { createHash } from 'node:crypto';

/** Changing it changes every exported id. */
const NAMESPACE = Buffer.from('7c1d5f0e93b84a6f8e2a41d6b05c39e7', 'hex');

/** A version 5 UUID of the name, so that a thing has the same id in every export. */
export function stixId(type: string, name: string): string {
  const bytes = createHash('sha1').update(NAMESPACE).update(`${type}:${name}`).digest();
  bytes.writeUInt8(0x50 | (bytes.readUInt8(6) & 0x0f), 6);
  bytes.writeUInt8(0x80 | (bytes.readUInt8(8) & 0x3f), 8);
  return `${type}--${bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')}`;
}
