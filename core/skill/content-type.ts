import { bufferOf } from './member.js';
import type { ContentType } from './skill.js';

/** Enough of a file to hold any signature below. */
export const HEAD_SIZE = 512;

const ZIP = 'PK(?:\\x03\\x04|\\x05\\x06|\\x07\\x08)';
const GZIP = '\\x1f\\x8b\\x08';
const TAR = '.{257}ustar(?:\\x00|  \\x00)';
const SEVEN_ZIP = '7z\\xbc\\xaf\\x27\\x1c';
const RAR = 'Rar!\\x1a\\x07';
const XZ = '\\xfd7zXZ\\x00';
const BZIP2 = 'BZh[1-9]1AY&SY';
const ZSTD = '\\x28\\xb5\\x2f\\xfd';
const LZ4 = '\\x04\\x22\\x4d\\x18';
const CABINET = 'MSCF\\x00';
const INSTALLER = 'xar!\\x00|!<arch>\\ndebian|\\xed\\xab\\xee\\xdb';
const OLE = '\\xd0\\xcf\\x11\\xe0\\xa1\\xb1\\x1a\\xe1';
const MACH_O = '\\xfe\\xed\\xfa[\\xce\\xcf]|[\\xce\\xcf]\\xfa\\xed\\xfe';
// It shares its magic with a Java class, which has a version of 45 or more where this counts architectures.
const UNIVERSAL_MACH_O = '\\xca\\xfe\\xba[\\xbe\\xbf]\\x00{3}[\\x01-\\x1f]';
const JAVA_CLASS = '\\xca\\xfe\\xba\\xbe';
const PYTHON_BYTECODE = '.[\\x0b-\\x0f\\xf2\\xf3]\\r\\n';
const ISO_IMAGE = '.{4}ftyp(?:avif|hei[cx]|mif1)';

const startsWith = (...signatures: string[]) => new RegExp(`^(?:${signatures.join('|')})`, 's');

const SIGNATURES: readonly (readonly [ContentType, RegExp])[] = [
  ['archive', startsWith(ZIP, GZIP, TAR, SEVEN_ZIP, RAR, XZ, BZIP2, ZSTD, LZ4, CABINET, INSTALLER)],
  ['office', startsWith(OLE)],
  ['executable', startsWith('\\x7fELF', 'MZ', MACH_O, UNIVERSAL_MACH_O)],
  ['bytecode', startsWith(JAVA_CLASS, PYTHON_BYTECODE, '\\x00asm', '\\x1bLua', 'dex\\n0')],
  ['image', startsWith('\\x89PNG', '\\xff\\xd8\\xff', 'GIF8[79]a', 'RIFF.{4}WEBP', 'BM.{4}\\x00{4}', ISO_IMAGE)],
  ['image', startsWith('II\\*\\x00', 'MM\\x00\\*', '\\x00\\x00\\x01\\x00[^\\x00]\\x00', 'icns', '8BPS')],
  ['font', startsWith('wOF[F2]', 'OTTO', 'ttcf', '\\x00\\x01\\x00{3}', 'true\\x00', '.{34}LP.{2}\\x00')],
  ['media', startsWith('.{4}ftyp', 'RIFF', 'ID3', 'OggS', 'fLaC', 'MThd', '\\x1aE\\xdf\\xa3', '\\xff[\\xf1-\\xfb]')],
  ['pdf', startsWith('%PDF-')],
];

const STREAMS = [
  ['zip', startsWith(ZIP)],
  ['gzip', startsWith(GZIP)],
  ['tar', startsWith(TAR)],
] as const;

/** Of compressed or random bytes, a tenth are control characters. */
const MAX_CONTROL_SHARE = 0.02;
const A_FEW = 8;
const MAX_SHARE_OF_A_FEW = 0.15;
const MIN_ASCII_SHARE_OF_UTF16 = 0.1;

/** A signature is believed only when what follows is not text: a shell runs a script that starts with `GIF89a`. */
export function contentType(bytes: Uint8Array): ContentType {
  const head = bytes.subarray(0, HEAD_SIZE);
  const start = bufferOf(head).toString('latin1');
  const claimed = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (claimed === undefined) return isText(bytes, start) ? 'text' : 'binary';
  const holds = (marker: string) => bufferOf(bytes).includes(marker);
  if (claimed === 'pdf' && holds('endobj') && holds('startxref')) return 'pdf';
  if (fewControls(head, 'count') && fewControls(bytes, 'count')) return 'text';
  const isDocument = start.startsWith('PK') && (holds('[Content_Types].xml') || holds('vnd.oasis.opendocument'));
  return isDocument ? 'office' : claimed;
}

/** The format that these bytes start as, if it is one that can be opened. */
export function archiveFormat(bytes: Uint8Array): 'zip' | 'gzip' | 'tar' | undefined {
  const start = bufferOf(bytes).toString('latin1', 0, HEAD_SIZE);
  return STREAMS.find(([, signature]) => signature.test(start))?.[0];
}

/** Text at the start is enough: a binary tail does not stop a shell or an agent from reading it. */
function isText(bytes: Uint8Array, start: string): boolean {
  const head = bytes.subarray(0, HEAD_SIZE);
  if (bytes.length === 0 || start.startsWith('#!')) return true;
  if (fewControls(head, 'skip')) return true;
  const marked = start.startsWith('\xff\xfe') || start.startsWith('\xfe\xff');
  return isUtf16(head, true, marked) || isUtf16(head, false, marked) || fewControls(bytes, 'skip');
}

/** Backspace to carriage return, and escape, are ordinary in text. */
function isControl(code: number): boolean {
  return code < 0x08 || (code > 0x0d && code < 0x20 && code !== 0x1b);
}

function fewControls(bytes: Uint8Array, nuls: 'count' | 'skip'): boolean {
  let controls = 0;
  let total = 0;
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index] as number;
    if (byte === 0 && nuls === 'skip') continue;
    total++;
    if (isControl(byte)) controls++;
  }
  return total > 0 && controls <= Math.max(total * MAX_CONTROL_SHARE, Math.min(A_FEW, total * MAX_SHARE_OF_A_FEW));
}

function isUtf16(head: Uint8Array, littleEndian: boolean, marked: boolean): boolean {
  const view = new DataView(head.buffer, head.byteOffset, head.length);
  const units = Array.from({ length: head.length >> 1 }, (_, index) => view.getUint16(index * 2, littleEndian));
  const isPrivateUse = (unit: number) => unit >= 0xe000 && unit < 0xf900;
  const odd = units.filter((unit) => isControl(unit) || isPrivateUse(unit)).length;
  const ascii = units.filter((unit) => unit < 0x80).length;
  const likely = marked ? units[0] === 0xfeff : ascii > units.length * MIN_ASCII_SHARE_OF_UTF16;
  return likely && odd <= units.length * MAX_CONTROL_SHARE;
}
