import { crc32, deflateSync } from 'node:zlib';
import { zip } from './archives.js';

/** Strings are taken as Latin-1, so that each letter is one byte. */
export const bytes = (...parts) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(part))));

const bigEndian = (value, size) => Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex');
const littleEndian = (value, size) => bigEndian(value, size).reverse();
const PIXELS = '\x01\x02\x03\x04'.repeat(40);

export const ELF = bytes('\x7fELF\x02\x01\x01', '\0\x01'.repeat(100));

export function png(chunks = {}, pixels = PIXELS) {
  const chunk = ([name, data]) => bytes(bigEndian(data.length, 4), name, data, bigEndian(crc32(bytes(name, data)), 4));
  const all = { IHDR: '\0\0\0\x01\0\0\0\x01\x08\0\0\0\0', IDAT: pixels, ...chunks, IEND: '' };
  return bytes('\x89PNG\r\n\x1a\n', ...Object.entries(all).map(chunk));
}

export function jpeg(marker, data, pixels = PIXELS) {
  const segment = bytes([0xff, marker], bigEndian(data.length + 2, 2), data);
  return bytes('\xff\xd8', segment, '\xff\xda\0\x02', PIXELS, '\xff\0', pixels, '\xff\xd9');
}

export function gif(comment, pixels = PIXELS) {
  const blocks = (data) => bytes(...data.match(/.{1,20}/gs).flatMap((block) => [[block.length], block]), '\0');
  const frame = bytes(',\0\0\0\0\x01\0\x01\0\0\x02', blocks(PIXELS + pixels));
  return bytes('GIF89a\x01\0\x01\0\x80\0\0', '\0'.repeat(6), frame, '!\xfe', blocks(comment), ';');
}

export function webp(name, data, pixels = PIXELS) {
  const chunk = (kind, body) => bytes(kind, littleEndian(body.length, 4), body, '\0'.repeat(body.length % 2));
  const chunks = bytes('WEBP', chunk('VP8 ', PIXELS + pixels), chunk(name, data));
  return bytes('RIFF', littleEndian(chunks.length, 4), chunks);
}

export function mp3(name, body) {
  const frame = bytes(name, bigEndian(body.length, 4), '\0\0', body);
  return bytes('ID3\x03\0\0\0\0', [frame.length >> 7, frame.length & 0x7f], frame, '\xff\xfb', PIXELS);
}

/** Objects are numbered from 1. One with a stream is `[dictionary entries, content]`, and is compressed. */
export function pdf(...objects) {
  const body = (object) =>
    typeof object === 'string'
      ? object
      : bytes(`<<${object[0]}/Filter/FlateDecode>>\nstream\n`, deflateSync(bytes(object[1])), '\nendstream');
  const numbered = objects.map((object, index) => bytes(`${index + 1} 0 obj\n`, body(object), '\nendobj\n'));
  return bytes('%PDF-1.7\n', ...numbered, 'startxref\n0\n%%EOF\n');
}

export const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

export function docx(runs, parts = {}) {
  const document = `<?xml version="1.0"?>\n<w:document><w:body><w:p>${runs}</w:p></w:body></w:document>`;
  return zip({ '[Content_Types].xml': '<Types/>', 'word/document.xml': document, ...parts });
}

/** A compound file with one VBA module, packed as literals alone. */
export function vbaProject(code) {
  const packed = `Attribute VB_Name = "Module1"\r\n${code}`.replace(/.{1,8}/gs, '\0$&');
  const header = littleEndian(0xb000 + packed.length - 1, 2);
  return bytes('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', '\0'.repeat(504), '\x01', header, packed, '\0'.repeat(64));
}

export function pyc(strings, { flags = 0, sourceSize = 0 } = {}) {
  const header = bytes('\xa7\r\r\n', littleEndian(flags, 4), '\0\0\0\0', littleEndian(sourceSize, 4));
  return bytes(header, '\xe3', '\0'.repeat(20), ...strings.map((text) => bytes('\xda', [text.length], text)));
}
