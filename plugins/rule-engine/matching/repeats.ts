/** What a clause can see on either side of a keyword: its sentence, and what is near that. */
export const CONTEXT = 1000;
const GLIMPSE = 48;
const MAX_REMEMBERED = 10_000;

/** Padding repeats itself thousands of times. Only a repeat whose whole context was seen before is passed over. */
export class Repeats {
  /** Looking up a whole context is costly, so it is done only where the next few characters have come before. */
  readonly #glimpses = new Set<string>();
  readonly #lengths = new Map<string, number>();
  #context: string | undefined;

  constructor(private readonly text: string) {}

  /** How much text was dealt with the last time that this offset's context stood there. */
  lengthAt(offset: number): number | undefined {
    this.#context = undefined;
    if (offset < CONTEXT || offset + CONTEXT > this.text.length) return undefined;
    const glimpse = this.text.slice(offset, offset + GLIMPSE);
    if (this.#glimpses.size < MAX_REMEMBERED && this.#glimpses.size < this.#glimpses.add(glimpse).size)
      return undefined;
    this.#context = this.text.slice(offset - CONTEXT, offset + CONTEXT);
    return this.#lengths.get(this.#context);
  }

  /** For the offset last asked about. */
  remember(length: number): void {
    if (this.#context !== undefined && this.#lengths.size < MAX_REMEMBERED) this.#lengths.set(this.#context, length);
  }
}
