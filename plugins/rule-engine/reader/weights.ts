import { closeSync, fstatSync, openSync, read } from 'node:fs';
import { promisify } from 'node:util';

/** Node's types leave WebAssembly to the browser's. */
declare const WebAssembly: {
  Memory: new (size: { initial: number }) => Memory;
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernels };
};
type Memory = { readonly buffer: ArrayBuffer };

/** `kernels/kernels.ts` describes each. */
interface Kernels {
  dense(
    layer: number,
    rows: number,
    width: number,
    inputs: number,
    count: number,
    outputs: number,
    spare: number,
  ): void;
  gelu(values: number, count: number): void;
  norm(layer: number, width: number, states: number, added: number, count: number): void;
  attend(mixed: number, width: number, heads: number, count: number, seen: number, shares: number): void;
  positive(values: number, count: number): void;
  lookUp(table: number, width: number, scale: number, pieces: number, count: number, outputs: number): void;
  greatest(
    table: number,
    width: number,
    scale: number,
    pieces: number,
    count: number,
    outputs: number,
    spare: number,
  ): void;
  withNeighbours(rows: number, width: number, count: number, step: number, outputs: number): void;
  greatestSums(first: number, second: number, width: number, count: number, outputs: number): void;
}

/** Where a tensor lies in the file. */
export interface Place {
  readonly offset: number;
  readonly rows: number;
  readonly width: number;
  readonly scale: number;
}

/** A row of small integers for each piece. */
export interface Table {
  readonly values: Int8Array;
  readonly width: number;
  readonly scale: number;
}

/** A linear layer. It takes any number of inputs, one after another, and gives their outputs likewise. */
export type Dense = (inputs: Float32Array) => Float32Array;

const PAGE = 65_536;
/** Twice the longest sentence's characters, as a capital may become two small ones. */
const MOST_PIECES = 1024;
/** In numbers: enough for so many pieces at the second stage's widest layer. What is never written takes no memory. */
const SLATE = 320 * MOST_PIECES;
const SLATES = 4;

/** The model's file, in memory that the kernels share. */
export class Weights {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** Room for the kernels' inputs and outputs. Nothing there outlasts a call, so scans can share it. */
  readonly slates: readonly [Float32Array, Float32Array, Float32Array, spare: Float32Array];
  readonly #pieces: Uint32Array;
  #kernels?: Kernels;

  private constructor(
    private readonly memory: Memory,
    size: number,
    private readonly places: Readonly<Record<string, Place>>,
  ) {
    const { buffer } = memory;
    const slate = (number: number) => new Float32Array(buffer, buffer.byteLength - 4 * SLATE * number, SLATE);
    this.bytes = new Uint8Array(buffer, 0, size);
    this.slates = [slate(1), slate(2), slate(3), slate(4)];
    this.#pieces = new Uint32Array(buffer, this.slates[3].byteOffset - 4 * MOST_PIECES, MOST_PIECES);
  }

  /** The read starts at once, on another thread, so it goes on while the caller works. */
  static async read(file: string, places: Readonly<Record<string, Place>>): Promise<Weights> {
    const handle = openSync(file, 'r');
    try {
      const { size } = fstatSync(handle);
      const memory = new WebAssembly.Memory({ initial: Math.ceil((size + 4 * (SLATE * SLATES + MOST_PIECES)) / PAGE) });
      const weights = new Weights(memory, size, places);
      await promisify(read)(handle, weights.bytes, 0, size, 0);
      return weights;
    } finally {
      closeSync(handle);
    }
  }

  get kernels(): Kernels {
    this.#kernels ??= new WebAssembly.Instance(new WebAssembly.Module(this.values('kernels', Uint8Array)), {
      env: { memory: this.memory },
    }).exports;
    return this.#kernels;
  }

  place(name: string): Place {
    const place = this.places[name];
    if (!place) throw new Error(`The model has no ${name}`);
    return place;
  }

  values<Values>(name: string, Kind: new (bytes: ArrayBuffer, offset: number, length: number) => Values): Values {
    const { offset, rows, width } = this.place(name);
    return new Kind(this.bytes.buffer, offset, rows * width);
  }

  table(name: string): Table {
    const { width, scale } = this.place(name);
    return { values: this.values(name, Int8Array), width, scale };
  }

  /** Puts them where a kernel can read them, and gives that address. Throws when they are too many. */
  hand(pieces: readonly number[]): number {
    this.#pieces.set(pieces);
    return this.#pieces.byteOffset;
  }

  /** Runs a linear layer from one slate to another. */
  apply({ offset, rows, width }: Place, inputs: Float32Array, count: number, outputs: Float32Array): void {
    this.kernels.dense(offset, rows, width, inputs.byteOffset, count, outputs.byteOffset, this.slates[3].byteOffset);
  }

  dense(name: string): Dense {
    const place = this.place(name);
    const { rows, width } = place;
    const [from, to] = this.slates;
    const atOnce = Math.floor(SLATE / Math.max(rows, width) / 4) * 4;
    return (inputs) => {
      const count = inputs.length / width;
      const outputs = new Float32Array(count * rows);
      for (let first = 0; first < count; first += atOnce) {
        const some = Math.min(atOnce, count - first);
        from.set(inputs.subarray(first * width, (first + some) * width));
        this.apply(place, from, some, to);
        outputs.set(to.subarray(0, some * rows), first * rows);
      }
      return outputs;
    };
  }
}
