/** A part of an image that is not its pixels. */
export interface ImagePart {
  /** A PNG or WebP chunk's name, `comment`, `record` for other metadata, or `trailer` for what follows the image's end. */
  readonly kind: string;
  readonly bytes: Buffer;
}

const PNG_PIXELS = /^(?:IHDR|IDAT|fdAT|PLTE|tRNS|iCCP|IEND)$/;
const WEBP_PIXELS = /^(?:VP8[ LX]|ALPH|ANMF|ICCP)$/;
const JPEG = { firstRecord: 0xe1, lastRecord: 0xef, comment: 0xfe, end: 0xd9 };
const GIF = { extension: 0x21, frame: 0x2c, end: 0x3b, comment: 0xfe, plainText: 0x01 };

function* pngParts(bytes: Buffer): Generator<ImagePart> {
  for (let at = 8; at + 8 <= bytes.length; ) {
    const kind = bytes.toString('latin1', at + 4, at + 8);
    const end = at + 8 + bytes.readUInt32BE(at);
    if (kind === 'IEND') return yield { kind: 'trailer', bytes: bytes.subarray(at + 12) };
    if (!PNG_PIXELS.test(kind)) yield { kind, bytes: bytes.subarray(at + 8, end) };
    at = end + 4;
  }
}

function* webpParts(bytes: Buffer): Generator<ImagePart> {
  const image = bytes.subarray(0, 8 + bytes.readUInt32LE(4));
  for (let at = 12; at + 8 <= image.length; ) {
    const kind = image.toString('latin1', at, at + 4);
    const size = image.readUInt32LE(at + 4);
    if (!WEBP_PIXELS.test(kind)) yield { kind, bytes: image.subarray(at + 8, at + 8 + size) };
    at += 8 + size + (size % 2);
  }
  yield { kind: 'trailer', bytes: bytes.subarray(image.length) };
}

/** Among the pixels, 0xff is followed only by zero or a restart marker, so one search finds every segment. */
function* jpegParts(bytes: Buffer): Generator<ImagePart> {
  for (let at = bytes.indexOf(0xff, 2); at !== -1 && at + 4 <= bytes.length; ) {
    const marker = bytes.readUInt8(at + 1);
    if (marker === JPEG.end) return yield { kind: 'trailer', bytes: bytes.subarray(at + 2) };
    const hasLength = marker >= 0xc0 && marker !== 0xff && (marker < 0xd0 || marker > JPEG.end);
    const end = hasLength ? at + 2 + bytes.readUInt16BE(at + 2) : at + 1;
    const isRecord = marker >= JPEG.firstRecord && marker <= JPEG.lastRecord;
    if (isRecord || marker === JPEG.comment) {
      yield { kind: isRecord ? 'record' : 'comment', bytes: bytes.subarray(at + 4, end) };
    }
    at = bytes.indexOf(0xff, end);
  }
}

const paletteSize = (flags = 0) => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);

function* gifParts(bytes: Buffer): Generator<ImagePart> {
  let at = 13 + paletteSize(bytes[10]);
  while (bytes[at] === GIF.extension || bytes[at] === GIF.frame) {
    const label = bytes[at] === GIF.extension ? bytes[at + 1] : undefined;
    const start = at + (label === undefined ? 11 + paletteSize(bytes[at + 9]) : 2);
    const isText = label === GIF.comment || label === GIF.plainText;
    let text = '';
    at = start;
    for (let size = bytes[at++]; size; size = bytes[at++]) {
      if (isText) text += bytes.toString('latin1', at, at + size);
      at += size;
    }
    if (isText) yield { kind: 'comment', bytes: Buffer.from(text, 'latin1') };
    // XMP is written straight through the blocks, its own letters serving as their lengths.
    else if (label !== undefined) yield { kind: 'record', bytes: bytes.subarray(start, at) };
  }
  if (bytes[at] === GIF.end) yield { kind: 'trailer', bytes: bytes.subarray(at + 1) };
}

function* xmpPacket(bytes: Buffer): Generator<ImagePart> {
  const start = bytes.indexOf('<x:xmpmeta');
  const end = bytes.indexOf('</x:xmpmeta>', start);
  if (start !== -1 && end !== -1) yield { kind: 'comment', bytes: bytes.subarray(start, end) };
}

export function imageParts(bytes: Buffer): Iterable<ImagePart> {
  const start = bytes.toString('latin1', 0, 12);
  if (start.startsWith('\x89PNG')) return pngParts(bytes);
  if (start.startsWith('\xff\xd8')) return jpegParts(bytes);
  if (start.startsWith('GIF8')) return gifParts(bytes);
  return start.slice(8) === 'WEBP' ? webpParts(bytes) : xmpPacket(bytes);
}
