import { remembered } from '../../../host/contracts/internal.js';
import type { Dense, Place, Weights } from './weights.js';

const [LAYERS, GLANCE, HEADS] = [6, 2, 12];
const TOKENS_OF_A_PIECE = 4;
const [OPENING, CLOSING] = [0, 1];
/** Skills copy from one another, and a reading takes 10 ms. So many take 5 MB. */
const MOST_REMEMBERED = 10_000;
const PARTS = ['attend', 'merge', 'first_norm', 'widen', 'narrow', 'second_norm'] as const;

type Block = Readonly<Record<(typeof PARTS)[number], Place>>;

/** The third stage, a small transformer, as `training/transformer.py` defines it. */
export class Encoder {
  readonly #spellings: Uint16Array;
  /** Two numbers in each byte. */
  readonly #tokens: Uint8Array;
  readonly #steps: Float32Array;
  readonly #positions: Place;
  readonly #norm: Place;
  readonly #blocks: readonly Block[];
  readonly #glance: Dense;
  readonly #output: Dense;
  /** It takes each token as a character. */
  readonly #answerTo = remembered((tokens) => this.#read(tokens), MOST_REMEMBERED);

  constructor(
    private readonly weights: Weights,
    /** It stops after its first layers when their logit of harm is under this. */
    private readonly plainlyHonest: number,
  ) {
    this.#spellings = weights.values('spellings', Uint16Array);
    this.#tokens = weights.values('encoder.tokens', Uint8Array);
    this.#steps = weights.values('encoder.steps', Float32Array);
    this.#positions = weights.place('encoder.positions');
    this.#norm = weights.place('encoder.norm');
    this.#blocks = Array.from(
      { length: LAYERS },
      (_, at) =>
        Object.fromEntries(PARTS.map((part) => [part, weights.place(`encoder.blocks.${at}.${part}`)])) as Block,
    );
    [this.#glance, this.#output] = [weights.dense('encoder.glance'), weights.dense('encoder.output')];
  }

  /** Logits, as the second stage gives them. A passage that is too long is read in parts that overlap, and the worst counts. */
  answer(pieces: readonly number[]): Float32Array {
    const spelt = (piece: number) =>
      this.#spellings.subarray(piece * TOKENS_OF_A_PIECE, (piece + 1) * TOKENS_OF_A_PIECE);
    const tokens = pieces
      .map((piece) => String.fromCharCode(...spelt(piece)))
      .join('')
      .replaceAll('\0', '');
    const room = this.#positions.rows - 2;
    let worst = this.#answerTo(tokens.slice(0, room));
    for (let end = room; end < tokens.length; ) {
      end = Math.min(tokens.length, end + (room >> 1));
      const answer = this.#answerTo(tokens.slice(end - room, end));
      if ((answer[0] as number) > (worst[0] as number)) worst = answer;
    }
    return worst;
  }

  #read(own: string): Float32Array {
    const count = own.length + 2;
    this.#embed([OPENING, ...own.split('').map((token) => token.charCodeAt(0)), CLOSING]);
    for (const block of this.#blocks.slice(0, GLANCE)) this.#pass(block, count);
    // A head writes on the slates that the blocks use for their own workings, and so leaves the states alone.
    const glance = this.#glance(this.#pooled(count));
    if ((glance[0] as number) < this.plainlyHonest) return glance;
    for (const block of this.#blocks.slice(GLANCE)) this.#pass(block, count);
    return this.#output(this.#pooled(count));
  }

  #embed(tokens: readonly number[]): void {
    const { offset, width } = this.#positions;
    const states = this.weights.slates[2];
    for (const [index, token] of tokens.entries()) {
      const step = this.#steps[token] as number;
      for (let at = 0; at < width; at += 2) {
        const both = this.#tokens[(token * width + at) >> 1] as number;
        states[index * width + at] = ((both & 15) - 7.5) * step;
        states[index * width + at + 1] = ((both >> 4) - 7.5) * step;
      }
    }
    this.weights.kernels.norm(this.#norm.offset, width, states.byteOffset, offset, tokens.length);
  }

  #pass({ attend, merge, first_norm, widen, narrow, second_norm }: Block, count: number): void {
    const { weights } = this;
    const { kernels } = weights;
    const [one, other, states, spare] = weights.slates;
    const { width } = attend;
    weights.apply(attend, states, count, one);
    kernels.attend(one.byteOffset, width, HEADS, count, other.byteOffset, spare.byteOffset);
    weights.apply(merge, other, count, one);
    kernels.norm(first_norm.offset, width, states.byteOffset, one.byteOffset, count);
    weights.apply(widen, states, count, one);
    kernels.gelu(one.byteOffset, count * widen.rows);
    weights.apply(narrow, one, count, other);
    kernels.norm(second_norm.offset, width, states.byteOffset, other.byteOffset, count);
  }

  /** The mean of the tokens, and then their maximum. */
  #pooled(count: number): Float32Array {
    const { width } = this.#positions;
    const states = this.weights.slates[2];
    const pooled = new Float32Array(2 * width).fill(Number.NEGATIVE_INFINITY, width);
    for (let cell = 0; cell < count * width; ) {
      for (let at = 0; at < width; at++, cell++) {
        pooled[at] = (pooled[at] as number) + (states[cell] as number) / count;
        pooled[width + at] = Math.max(pooled[width + at] as number, states[cell] as number);
      }
    }
    return pooled;
  }
}
