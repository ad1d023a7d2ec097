import { decodeBytes } from '../decode-bytes.js';
import { asciiStrings } from './strings.js';

/** The codes that `marshal` puts before a string, each also with its reference bit set. */
const ONE_BYTE_LENGTH = '[zZ\\xfa\\xda]';
const FOUR_BYTE_LENGTH = '[aAstu\\xe1\\xc1\\xf3\\xf4\\xf5]';
const OPENING = new RegExp(`${ONE_BYTE_LENGTH}[^\\0]|${FOUR_BYTE_LENGTH}...\\0`, 'gs');
const CONTROL = /[^\t\n\r -\xff]|$/g;

export function isPythonBytecode(bytes: Buffer): boolean {
  return bytes.toString('latin1', 2, 4) === '\r\n';
}

/** Each name and constant apart. Plain runs of printable bytes would glue them to their lengths and to each other. */
export function* pythonStrings(bytes: Buffer): Generator<string> {
  const latin1 = bytes.toString('latin1');
  const finder = new RegExp(OPENING);
  const controls = new RegExp(CONTROL);
  let taken = 0;
  let nextControl = -1;
  for (let found = finder.exec(latin1); found; found = finder.exec(latin1)) {
    const start = finder.lastIndex;
    const end = start + bytes.readUIntLE(found.index + 1, found[0].length - 1);
    if (nextControl < start) {
      controls.lastIndex = start;
      nextControl = controls.exec(latin1)?.index ?? latin1.length;
    }
    if (end === start || end > nextControl) {
      finder.lastIndex = found.index + 1;
      continue;
    }
    yield* asciiStrings(latin1.slice(taken, found.index));
    yield decodeBytes(bytes.subarray(start, end));
    taken = end;
    finder.lastIndex = end;
  }
  yield* asciiStrings(latin1.slice(taken));
}
