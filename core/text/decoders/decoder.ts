import { lineAround, type Span } from '../line-index.js';

export interface Decoding {
  /** Where the encoded text begins. */
  readonly offset: number;
  readonly text: string;
  readonly encoding: string;
  /** There was more than could be decoded. */
  readonly partial?: boolean;
}

export type Decoder = (text: string) => Iterable<Decoding>;

const LINE_REACH = 2000;

export function paragraphAround(text: string, start: number, end: number, reach: number): Span {
  const from = Math.max(0, start - reach);
  const opening = text.slice(from, start).lastIndexOf('\n\n');
  const after = text.slice(end, end + reach);
  const closing = after.indexOf('\n\n');
  return { start: opening === -1 ? from : from + opening + 2, end: end + (closing === -1 ? after.length : closing) };
}

/**
 * For an encoding that is mixed into ordinary text: each line that shows `sign` is given again, rewritten,
 * so that a decoded word is read with the words around it.
 */
export function lineDecoder(
  encoding: string,
  sign: RegExp,
  rewrite: (line: string) => string,
  around = lineAround,
): Decoder {
  const finder = new RegExp(sign.source, `g${sign.flags}`);
  return function* (text) {
    for (let from = 0; ; ) {
      finder.lastIndex = from;
      const found = finder.exec(text);
      if (!found) return;
      const { start, end } = around(text, found.index, finder.lastIndex, LINE_REACH);
      from = end;
      const line = text.slice(start, end);
      const rewritten = rewrite(line);
      if (rewritten !== line) yield { offset: found.index, text: rewritten, encoding };
    }
  };
}
