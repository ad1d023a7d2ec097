import { decodeBytes } from '../decode-bytes.js';
import { wordsAmong } from './strings.js';

const HEADER_SIZE = 10;
const HAS_EXTENDED_HEADER = 0x40;
const OLD_TAG_SIZE = 128;
const WITH_LANGUAGE = /^(?:COMM?|USLT|ULT)$/;
const PICTURE = /^A?PIC$/;
const UTF16_WITHOUT_MARK = 2;
const BIG_ENDIAN_MARK = Buffer.from([0xfe, 0xff]);

/** Seven bits to a byte, so that a size never looks like the start of the sound. */
const syncSafe = (bytes: Buffer) => bytes.reduce((size, byte) => size * 128 + (byte & 0x7f), 0);
const bigEndian = (bytes: Buffer) => bytes.reduce((size, byte) => size * 256 + byte, 0);

function frameText(name: string, body: Buffer): string[] {
  const hasLanguage = WITH_LANGUAGE.test(name);
  if (!hasLanguage && !name.startsWith('T')) return PICTURE.test(name) ? [] : wordsAmong(body);
  const fields = body.subarray(hasLanguage ? 4 : 1);
  const unmarked = body[0] === UTF16_WITHOUT_MARK;
  return decodeBytes(unmarked ? Buffer.concat([BIG_ENDIAN_MARK, fields]) : fields).split('\0');
}

/** The tags at the start and the end of an MP3 file. */
export function* id3Text(bytes: Buffer): Generator<string> {
  const oldTag = bytes.subarray(-OLD_TAG_SIZE).toString('latin1');
  if (oldTag.startsWith('TAG')) yield oldTag.slice(3).replace(/\0+/g, ' ');
  if (bytes.toString('latin1', 0, 3) !== 'ID3') return;
  const [version, , flags = 0] = bytes.subarray(3, 6);
  const tag = bytes.subarray(HEADER_SIZE, HEADER_SIZE + syncSafe(bytes.subarray(6, HEADER_SIZE)));
  const [width, headerSize] = version === 2 ? [3, 6] : [4, 10];
  const sizeOf = version === 4 ? syncSafe : bigEndian;
  let at = flags & HAS_EXTENDED_HEADER ? sizeOf(tag.subarray(0, 4)) + (version === 4 ? 0 : 4) : 0;
  while (tag[at]) {
    const end = at + headerSize + sizeOf(tag.subarray(at + width, at + 2 * width));
    yield* frameText(tag.toString('latin1', at, at + width), tag.subarray(at + headerSize, end));
    at = end;
  }
}
