import { lineAround } from '../line-index.js';

export interface Decoding {
  /** Where the encoded text begins. */
  readonly offset: number;
  readonly text: string;
  readonly encoding: string;
}

export type Decoder = (text: string) => Iterable<Decoding>;

const LINE_REACH = 2000;

/**
 * For an encoding that is mixed into ordinary text: each line that shows `sign` is given again, rewritten,
 * so that a decoded word is read with the words around it.
 */
export function lineDecoder(encoding: string, sign: RegExp, rewrite: (line: string) => string): Decoder {
  return function* (text) {
    const finder = new RegExp(sign.source, `g${sign.flags}`);
    for (let found = finder.exec(text); found; found = finder.exec(text)) {
      const { start, end } = lineAround(text, found.index, finder.lastIndex, LINE_REACH);
      finder.lastIndex = end;
      const line = text.slice(start, end);
      const rewritten = rewrite(line);
      if (rewritten !== line) yield { offset: found.index, text: rewritten, encoding };
    }
  };
}
