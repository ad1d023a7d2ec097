import { randomBytes } from 'node:crypto';
import { type BigIntStats, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SECRET_BYTES = 32;

/** Windows has neither owners nor modes here. */
const isPrivate = ({ uid, mode }: BigIntStats) =>
  process.getuid === undefined || (uid === BigInt(process.getuid()) && (mode & 0o077n) === 0n);

function sealAt(file: string): string | undefined {
  const stats = lstatSync(file, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size !== BigInt(SECRET_BYTES) || !isPrivate(stats)) return undefined;
  return `${readFileSync(file, 'hex')} ${stats.ino} ${stats.ctimeNs}`;
}

/**
 * What every entry of this folder is sealed with: a secret that no other user can read, and the inode and time of change
 * of its file, which no clone or archive can choose. So entries that were made anywhere else open for nobody.
 */
export function sealOf(folder: string): string | undefined {
  const file = join(folder, 'seal');
  try {
    const standing = sealAt(file);
    if (standing !== undefined) return standing;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    rmSync(file, { force: true });
    writeFileSync(file, randomBytes(SECRET_BYTES), { flag: 'wx', mode: 0o600 });
    return sealAt(file);
  } catch {
    // A home that cannot be written to has no cache.
    return undefined;
  }
}
