import type { Dense, Place, Weights } from './weights.js';

type Pieces = readonly number[];

/** The sentences that are read as one, by their numbers. */
export interface Window {
  readonly first: number;
  readonly count: number;
}

function positive(values: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) if ((values[at] as number) < 0) values[at] = 0;
  return values;
}

/** A row of features for each window: the most that any of its sentences has of each. */
function together(sentences: Float32Array, width: number, windows: readonly Window[]): Float32Array {
  const features = new Float32Array(windows.length * width);
  let row = 0;
  for (const { first, count } of windows) {
    for (let cell = first * width; cell < (first + count) * width; ) {
      for (let at = row; at < row + width; at++, cell++)
        if ((sentences[cell] as number) > (features[at] as number)) features[at] = sentences[cell] as number;
    }
    row += width;
  }
  return features;
}

/** The first stage, as `training/networks.py` defines it. It looks only at which kinds of word a sentence has. */
export class Gate {
  readonly #table: Place;
  readonly #hidden: Dense;
  readonly #output: Dense;

  constructor(private readonly weights: Weights) {
    this.#table = weights.place('gate.table');
    [this.#hidden, this.#output] = [weights.dense('gate.hidden'), weights.dense('gate.output')];
  }

  /** How much each sentence calls for a reading, and then each together with the next. */
  scores(sentences: readonly Pieces[]): Float32Array {
    const { weights } = this;
    const { offset, width, scale } = this.#table;
    const [most, , , spare] = weights.slates;
    const row = most.subarray(0, width);
    const alone = sentences.length * width;
    const features = new Float32Array(2 * alone - width);
    for (const [index, pieces] of sentences.entries()) {
      weights.kernels.greatest(
        offset,
        width,
        scale,
        weights.hand(pieces),
        pieces.length,
        row.byteOffset,
        spare.byteOffset,
      );
      features.set(row, index * width);
    }
    for (let at = 0; at < alone - width; at++)
      features[alone + at] = Math.max(features[at] as number, features[at + width] as number);
    return this.#output(positive(this.#hidden(features)));
  }
}

/** The second stage, as `training/networks.py` defines it. It reads a sentence seven pieces at a time. */
export class Skimmer {
  readonly #table: Place;
  readonly #near: Place;
  readonly #far: Place;
  readonly #hidden: Dense;
  readonly #output: Dense;

  constructor(private readonly weights: Weights) {
    this.#table = weights.place('skimmer.table');
    [this.#near, this.#far] = [weights.place('skimmer.near'), weights.place('skimmer.far')];
    [this.#hidden, this.#output] = [weights.dense('skimmer.hidden'), weights.dense('skimmer.output')];
  }

  /** A row of logits for each window: of harm, then of each threat, stance, act and consent. */
  answers(sentences: readonly Pieces[], windows: readonly Window[]): Float32Array {
    const { rows } = this.#far;
    const features = new Float32Array(sentences.length * rows);
    for (const [index, pieces] of sentences.entries()) features.set(this.#features(pieces), index * rows);
    return this.#output(positive(this.#hidden(together(features, rows, windows))));
  }

  /** They lie on a slate. */
  #features(pieces: Pieces): Float32Array {
    const { weights } = this;
    const { kernels } = weights;
    const { offset, width, scale } = this.#table;
    const [one, wide, phrases] = weights.slates;
    const [count, { rows }] = [pieces.length, this.#near];
    kernels.lookUp(offset, width, scale, weights.hand(pieces), count, one.byteOffset);
    kernels.withNeighbours(one.byteOffset, width, count, 1, wide.byteOffset);
    weights.apply(this.#near, wide, count, phrases);
    kernels.positive(phrases.byteOffset, count * rows);
    kernels.withNeighbours(phrases.byteOffset, rows, count, 2, wide.byteOffset);
    weights.apply(this.#far, wide, count, one);
    kernels.greatestSums(phrases.byteOffset, one.byteOffset, rows, count, wide.byteOffset);
    return wide.subarray(0, rows);
  }
}
