import { decodeBytes } from '../decode-bytes.js';
import { xmlValues } from './xml.js';

const ASCII_RUN = /[\t -~]{6}[\t -~]*/g;
const UTF16_RUN = /(?:[\t -~]\0){6,4096}[\t -~]?/g;
const UTF8_RUN = /[\t\n\r -~\u00a0-\ufffc]{12,65536}/g;
const WORDS_OR_BLOB = /[a-z]{2} [a-z-]|:\/\/|[\w+/]{32}|[\u4e00-\u9fff]{4}/i;
const XMP = /<(?:x:xmpmeta|rdf:RDF)[\s>]/;

export function asciiStrings(latin1: string): string[] {
  return latin1.match(ASCII_RUN) ?? [];
}

/** In either byte order. */
export function utf16Strings(latin1: string): string[] {
  return (latin1.match(UTF16_RUN) ?? []).map((run) => run.replaceAll('\0', ''));
}

/** A field that is declared to be text. XMP is read without its markup. */
export function fieldText(bytes: Uint8Array): string[] {
  const text = decodeBytes(bytes);
  return XMP.test(text) ? [...xmlValues(text)] : [text];
}

/** The words in a record that mixes text with numbers, such as EXIF. */
export function wordsAmong(bytes: Buffer): string[] {
  const runs = [...(bytes.toString().match(UTF8_RUN) ?? []), ...utf16Strings(bytes.toString('latin1'))];
  return runs.flatMap((run) => (XMP.test(run) ? [...xmlValues(run)] : WORDS_OR_BLOB.test(run) ? [run] : []));
}
