import { constants, inflateSync } from 'node:zlib';

const BASE = 64 * 1024;
const RATIO = 40;
const CEILING = 32 * 1024 * 1024;
/** Setting up an inflater costs as much as this many bytes do. */
const COST_OF_A_STREAM = 256;

/** How much one file may expand to. It grows with the file, so that many small bombs cost no more than one large one. */
export class Budget {
  /** Something that may hold text was left unread. */
  exhausted = false;
  #left: number;

  constructor(fileSize: number) {
    this.#left = Math.min(CEILING, BASE + RATIO * fileSize);
  }

  spend(size: number): boolean {
    this.#left -= size;
    this.exhausted ||= this.#left <= 0;
    return this.#left > 0;
  }

  /** A stream that is cut short gives what it has. A corrupt or oversized one gives nothing. */
  inflate(packed: Buffer): Buffer {
    if (!this.spend(COST_OF_A_STREAM)) return Buffer.alloc(0);
    try {
      const bytes = inflateSync(packed, { maxOutputLength: this.#left, finishFlush: constants.Z_SYNC_FLUSH });
      this.spend(bytes.length);
      return bytes;
    } catch (error) {
      // A lenient viewer may still show the stream, and its fault may have come late in the work.
      this.spend(error instanceof RangeError ? this.#left : packed.length * RATIO);
      this.exhausted = true;
      return Buffer.alloc(0);
    }
  }
}
