import { unescape as unescapePercent } from 'node:querystring';
import { type Decoder, lineDecoder } from './decoder.js';

const BACKSLASH_ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{([\da-f]{1,5})\}|([0-3][0-7]{2}))/gi;
const CODE = String.raw`(?:1[01]\d|12[0-6]|[3-9]\d|10|13|0x0?a|0x[2-7][\da-f])`;
const CODE_LIST = String.raw`\b${CODE}(?:(?:, ?| )${CODE}\b){7,4000}`;
const ONE_CODE = String.raw`(?:chr\(|String\.fromCharCode\(|\[char\] ?)${CODE}\)?`;
const CODE_SUM = `${ONE_CODE}(?: ?[+.&] ?${ONE_CODE}){2,4000}`;
const CHARACTER_CODES = new RegExp(`${CODE_LIST}|${CODE_SUM}`, 'gi');
const SEAM = /["'] ?\+ ?["']/g;

const character = (digits: string, base: number) => String.fromCodePoint(Number.parseInt(digits, base));

/** Undoes `\x41`, `\u0041`, `\u{41}` and `\101`. */
export function undoEscapes(text: string): string {
  return text.replace(BACKSLASH_ESCAPE, (_all, byte?: string, unit?: string, point?: string, octal?: string) =>
    octal ? character(octal, 8) : character(byte ?? unit ?? point ?? '', 16),
  );
}

function undoCharacterCodes(line: string): string {
  return line.replace(CHARACTER_CODES, (list) => {
    const text = String.fromCharCode(...(list.match(/0x[\da-f]+|\d+/gi) ?? []).map(Number));
    // Any table of small numbers decodes to something. Words have vowels.
    if (!/[a-z]{3}/i.test(text) || !/[aeiou]/i.test(text)) return list;
    // Within code it stands for a string. By itself it is the whole message.
    return /[a-z\d]/i.test(line.replace(list, '')) ? `"${text}"` : text;
  });
}

/** Each looks for letters that are escaped though they need not be, which honest text has no reason to do. */
export const ESCAPE_DECODERS: readonly Decoder[] = [
  lineDecoder('string escapes', /\\(?:(?:x|u00|u\{)(?:[46][1-9a-fA-F]|[57][0-9aA])|1[046][1-7]\\)/, undoEscapes),
  lineDecoder('percent encoding', /%(?:[46][1-9a-fA-F]|[57][0-9aA])%|%20[\w-]{1,20}%20/, unescapePercent),
  lineDecoder('HTML entities', /&#(?:0*(?:6[5-9]|[789]\d|1[012]\d)|[xX]0*[4-7][\da-fA-F]);/, (line) =>
    line.replace(/&#(?:x([\da-f]{1,5})|(\d{1,6}));/gi, (_all, hex?: string, decimal?: string) =>
      hex ? character(hex, 16) : character(decimal ?? '', 10),
    ),
  ),
  lineDecoder('character codes', /\d(?:(?:, ?| )\d{2,3}){7}|(?:chr\(|fromCharCode\(|\[char\] ?)\d/, undoCharacterCodes),
  lineDecoder('joined literals', /\w["'] ?\+ ?["'][\w.:/-]/, (line) => line.replace(SEAM, '')),
];
