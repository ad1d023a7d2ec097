// The reader's arithmetic, in AssemblyScript. Training compiles it to WebAssembly and stores it with the weights.
// A `usize` is an address or a size in bytes, and the numbers there are 32-bit floats unless a name says otherwise.

/** Inputs become whole numbers up to this, which keeps the widest row's sum within 32 bits. */
const INPUT_RANGE: f32 = 8191;

function lanesAdded(values: v128): f32 {
  const halves = f32x4.add(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** Writes an input as 16-bit numbers, eight in every 64 bytes, and gives what one of those is worth. */
function makeWhole(input: usize, size: usize, whole: usize): f32 {
  let most = f32x4.splat(1e-9);
  for (let at: usize = 0; at < size; at += 16) most = f32x4.pmax(most, f32x4.abs(v128.load(input + at)));
  most = f32x4.pmax(most, v128.shuffle<f32>(most, most, 2, 3, 0, 1));
  const step = max(f32x4.extract_lane(most, 0), f32x4.extract_lane(most, 1)) / INPUT_RANGE;
  const factor = f32x4.splat(1 / step);
  for (let at: usize = 0; at < size; at += 32) {
    const low = i32x4.trunc_sat_f32x4_s(f32x4.mul(v128.load(input + at), factor));
    const high = i32x4.trunc_sat_f32x4_s(f32x4.mul(v128.load(input + at, 16), factor));
    v128.store(whole + 2 * at, i16x8.narrow_i32x4_s(low, high));
  }
  return step;
}

/** A layer is rows of 8-bit weights, then each row's scale and bias. Inputs go four at a time, so outputs need room for that. */
export function dense(
  layer: usize,
  rows: usize,
  width: usize,
  inputs: usize,
  count: usize,
  outputs: usize,
  spare: usize,
): void {
  const size = width * 4;
  const scales = layer + rows * width;
  for (let first: usize = 0; first < count; first += 4) {
    const input = inputs + first * size;
    const steps = f32x4(
      makeWhole(input, size, spare),
      makeWhole(input + size, size, spare + 16),
      makeWhole(input + 2 * size, size, spare + 32),
      makeWhole(input + 3 * size, size, spare + 48),
    );
    // Two rows by four inputs fill the processor's registers, and each number that is loaded serves several sums.
    for (let row: usize = 0; row < rows; row += 2) {
      let a = i32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      let e = a;
      let f = a;
      let g = a;
      let h = a;
      let weight = layer + row * width;
      let whole = spare;
      const end = weight + width;
      do {
        const upper = v128.load8x8_s(weight);
        const lower = v128.load8x8_s(weight + width);
        const one = v128.load(whole);
        a = plusProduct(a, upper, one);
        e = plusProduct(e, lower, one);
        const two = v128.load(whole, 16);
        b = plusProduct(b, upper, two);
        f = plusProduct(f, lower, two);
        const three = v128.load(whole, 32);
        c = plusProduct(c, upper, three);
        g = plusProduct(g, lower, three);
        const four = v128.load(whole, 48);
        d = plusProduct(d, upper, four);
        h = plusProduct(h, lower, four);
        weight += 8;
        whole += 64;
      } while (weight < end);
      const output = outputs + 4 * (first * rows + row);
      finishRow(totals(a, b, c, d), steps, scales + 4 * row, rows, output);
      if (row + 1 < rows) finishRow(totals(e, f, g, h), steps, scales + 4 * row + 4, rows, output + 4);
    }
  }
}

function plusProduct(sum: v128, weights: v128, inputs: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(weights, inputs));
}

/** The sum of each one's lanes. */
function totals(a: v128, b: v128, c: v128, d: v128): v128 {
  const first = i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const second = i32x4.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return i32x4.add(v128.shuffle<i32>(first, second, 0, 1, 4, 5), v128.shuffle<i32>(first, second, 2, 3, 6, 7));
}

function finishRow(sums: v128, steps: v128, scale: usize, rows: usize, output: usize): void {
  const weighed = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(sums), steps), v128.load32_splat(scale));
  const values = f32x4.add(weighed, v128.load32_splat(scale + 4 * rows));
  v128.store32_lane(output, values, 0);
  v128.store32_lane(output + 4 * rows, values, 1);
  v128.store32_lane(output + 8 * rows, values, 2);
  v128.store32_lane(output + 12 * rows, values, 3);
}

/** Good to one part in ten thousand: a whole power of two, times a cubic for the rest. */
function exp(values: v128): v128 {
  const power = f32x4.pmin(
    f32x4.pmax(f32x4.mul(values, f32x4.splat(Mathf.LOG2E)), f32x4.splat(-100)),
    f32x4.splat(100),
  );
  const whole = f32x4.floor(power);
  const rest = f32x4.sub(power, whole);
  let sum = f32x4.add(f32x4.mul(rest, f32x4.splat(0.07802)), f32x4.splat(0.22607));
  sum = f32x4.add(f32x4.mul(rest, sum), f32x4.splat(0.69583));
  sum = f32x4.add(f32x4.mul(rest, sum), f32x4.splat(0.99993));
  return i32x4.add(sum, i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23));
}

/** The usual approximation of GELU, in place. */
export function gelu(values: usize, count: usize): void {
  for (let at = values; at < values + 4 * count; at += 16) {
    const value = v128.load(at);
    const slope = f32x4.add(f32x4.splat(-1.5957691), f32x4.mul(f32x4.mul(value, value), f32x4.splat(-0.0713548)));
    v128.store(at, f32x4.div(value, f32x4.add(f32x4.splat(1), exp(f32x4.mul(value, slope)))));
  }
}

/** Adds `added` to `states`, and normalises each row. The layer is a row of gains and one of biases. */
export function norm(layer: usize, width: usize, states: usize, added: usize, count: usize): void {
  const size = width * 4;
  for (let row: usize = 0; row < count * size; row += size) {
    let sum = f32x4.splat(0);
    let squares = sum;
    for (let at = row; at < row + size; at += 16) {
      const value = f32x4.add(v128.load(states + at), v128.load(added + at));
      v128.store(states + at, value);
      sum = f32x4.add(sum, value);
      squares = f32x4.add(squares, f32x4.mul(value, value));
    }
    const mean = lanesAdded(sum) / f32(width);
    const factor = f32x4.splat(1 / sqrt(lanesAdded(squares) / f32(width) - mean * mean + 1e-12));
    for (let at: usize = 0; at < size; at += 16) {
      const value = f32x4.mul(f32x4.sub(v128.load(states + row + at), f32x4.splat(mean)), factor);
      v128.store(states + row + at, f32x4.add(f32x4.mul(value, v128.load(layer + at)), v128.load(layer + size + at)));
    }
  }
}

/** Each row of `mixed` holds a token's query, key and value. The queries are already scaled. */
export function attend(mixed: usize, width: usize, heads: usize, count: usize, seen: usize, shares: usize): void {
  const size = width * 4;
  const headSize = size / heads;
  for (let token: usize = 0; token < count; token++) {
    for (let head: usize = 0; head < size; head += headSize) {
      const query = mixed + 3 * token * size + head;
      let best = -f32.MAX_VALUE;
      for (let other: usize = 0, key = mixed + size + head; other < count; other++, key += 3 * size) {
        let match = f32x4.splat(0);
        for (let at: usize = 0; at < headSize; at += 16)
          match = f32x4.add(match, f32x4.mul(v128.load(query + at), v128.load(key + at)));
        const share = lanesAdded(match);
        store<f32>(shares + 4 * other, share);
        if (share > best) best = share;
      }
      for (let at = shares; at < shares + 4 * count; at += 16)
        v128.store(at, exp(f32x4.sub(v128.load(at), f32x4.splat(best))));
      for (let at = head; at < head + headSize; at += 32) {
        let low = f32x4.splat(0);
        let high = low;
        let total = low;
        for (let other: usize = 0, value = mixed + 2 * size + at; other < count; other++, value += 3 * size) {
          const share = v128.load32_splat(shares + 4 * other);
          low = f32x4.add(low, f32x4.mul(share, v128.load(value)));
          high = f32x4.add(high, f32x4.mul(share, v128.load(value, 16)));
          total = f32x4.add(total, share);
        }
        v128.store(seen + token * size + at, f32x4.div(low, total));
        v128.store(seen + token * size + at, f32x4.div(high, total), 16);
      }
    }
  }
}

/** Sets what is negative to zero. */
export function positive(values: usize, count: usize): void {
  for (let at = values; at < values + 4 * count; at += 16) v128.store(at, f32x4.pmax(v128.load(at), f32x4.splat(0)));
}

/** Writes 8-bit numbers as what they are worth. */
function scaled(whole: usize, count: usize, scale: f64, outputs: usize): void {
  for (let at: usize = 0; at < count; at++) store<f32>(outputs + 4 * at, f32(f64(load<i8>(whole + at)) * scale));
}

/** Each piece's row of a table of 8-bit numbers. A piece is a 32-bit whole number. */
export function lookUp(table: usize, width: usize, scale: f64, pieces: usize, count: usize, outputs: usize): void {
  for (let index: usize = 0; index < count; index++)
    scaled(table + load<usize>(pieces + 4 * index) * width, width, scale, outputs + 4 * index * width);
}

/** For each column of such a table, the most that any of the pieces has there, and at least zero. */
export function greatest(
  table: usize,
  width: usize,
  scale: f64,
  pieces: usize,
  count: usize,
  outputs: usize,
  spare: usize,
): void {
  for (let at: usize = 0; at < width; at += 16) {
    let most = i8x16.splat(0);
    for (let index: usize = 0; index < count; index++)
      most = i8x16.max_s(most, v128.load(table + load<usize>(pieces + 4 * index) * width + at));
    v128.store(spare + at, most);
  }
  scaled(spare, width, scale, outputs);
}

/** Each row between those `step` before and after it, with zeros where there is none. */
export function withNeighbours(rows: usize, width: usize, count: usize, step: usize, outputs: usize): void {
  const size = width * 4;
  for (let row: usize = 0, output = outputs; row < count; row++) {
    // Below zero, `other` wraps round to more than any count.
    for (let side = 0, other = row - step; side < 3; side++, other += step, output += size) {
      for (let at: usize = 0; at < size; at += 16)
        v128.store(output + at, other < count ? v128.load(rows + other * size + at) : f32x4.splat(0));
    }
  }
}

/** For each column, the greatest sum of a row of `first` and the same row of `second`, and at least zero. */
export function greatestSums(first: usize, second: usize, width: usize, count: usize, outputs: usize): void {
  const size = width * 4;
  for (let column: usize = 0; column < size; column += 16) {
    let most = f32x4.splat(0);
    for (let at = column; at < count * size; at += size)
      most = f32x4.pmax(most, f32x4.add(v128.load(first + at), v128.load(second + at)));
    v128.store(outputs + column, most);
  }
}
