import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sealOf } from './seal.js';

const MOST_BYTES = 256 * 2 ** 20;
/** Each has an equal share of the room, so that to make room takes a look at few files. */
const SHELVES = 128;
/** What a small file takes of a disk. */
const BLOCK = 4096;
/** An entry's time tells when it was last used, to within this. */
const HOUR = 3_600_000;
const ENTRY_NAME = /^[\da-f]{40}$/;
const [CIPHER, NONCE, TAG] = ['aes-256-gcm', 12, 16] as const;

const roomFor = (bytes: number) => Math.ceil(bytes / BLOCK) * BLOCK;

export interface Entry {
  /** Undefined when it is missing or damaged. */
  read(): string | undefined;
  write(text: string): void;
}

/**
 * Texts on disk, each encrypted under its own key. One opens only for whoever knows all that the key was made of, so
 * it shows nothing of a file that is gone, and any damage makes it a miss. Nothing here throws.
 */
export class SealedFolder {
  readonly #share: number;
  /** By shelf, the room that was taken when it was last counted, and what was put there since. */
  readonly #taken = new Map<string, number>();

  private constructor(
    private readonly folder: string,
    private readonly seal: string,
    mostBytes: number,
  ) {
    this.#share = mostBytes / SHELVES;
  }

  static open(folder: string, mostBytes = MOST_BYTES): SealedFolder | undefined {
    const seal = sealOf(folder);
    return seal === undefined ? undefined : new SealedFolder(folder, seal, mostBytes);
  }

  entry(key: string): Entry {
    const digest = createHash('sha512').update(this.seal).update(key).digest();
    const secret = digest.subarray(0, 32);
    const file = join(this.folder, String(digest.readUint8(32) % SHELVES), digest.toString('hex', 44));
    return { read: () => this.#read(file, secret), write: (text) => this.#write(file, secret, text) };
  }

  #read(file: string, secret: Buffer): string | undefined {
    try {
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > this.#share) return undefined;
      const sealed = readFileSync(file);
      const decipher = createDecipheriv(CIPHER, secret, sealed.subarray(0, NONCE), { authTagLength: TAG });
      const plain = decipher.setAuthTag(sealed.subarray(-TAG)).update(sealed.subarray(NONCE, -TAG));
      decipher.final();
      const now = new Date();
      if (now.getTime() - stats.mtimeMs > HOUR) utimesSync(file, now, now);
      return plain.toString();
    } catch {
      return undefined;
    }
  }

  #write(file: string, secret: Buffer, text: string): void {
    const nonce = randomBytes(NONCE);
    const cipher = createCipheriv(CIPHER, secret, nonce);
    const sealed = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    if (sealed.length > this.#share) return;
    try {
      this.#makeRoom(dirname(file), roomFor(sealed.length));
      writeFileSync(file, sealed, { mode: 0o600 });
    } catch {
      // A full disk costs only the next scan's time.
    }
  }

  /** The entries that were used longest ago go first. */
  #makeRoom(shelf: string, needed: number): void {
    let taken = (this.#taken.get(shelf) ?? Number.POSITIVE_INFINITY) + needed;
    if (taken > this.#share) {
      mkdirSync(shelf, { recursive: true, mode: 0o700 });
      const entries = readdirSync(shelf)
        .filter((name) => ENTRY_NAME.test(name))
        .flatMap((name) => {
          const stats = lstatSync(join(shelf, name), { throwIfNoEntry: false });
          return stats ? { file: join(shelf, name), room: roomFor(stats.size), used: stats.mtimeMs } : [];
        });
      taken = entries.reduce((sum, { room }) => sum + room, needed);
      // More than it must, or a full shelf would be counted again at every write.
      const goal = taken > this.#share ? 0.75 * this.#share : taken;
      for (const { file, room } of entries.sort((a, b) => a.used - b.used)) {
        if (taken <= goal) break;
        rmSync(file, { force: true });
        taken -= room;
      }
    }
    this.#taken.set(shelf, taken);
  }
}
