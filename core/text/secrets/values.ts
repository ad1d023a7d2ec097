import type { Span } from '../line-index.js';
import { isKnownShape } from './shapes.js';

export const MASK = '****';

const any = (...patterns: string[]) => new RegExp(patterns.join('|'));
const oneOf = (list: string) => `(?:${list.trim().replace(/\s+/g, '|')})`;

const PLACEHOLDER = any(
  String.raw`\*{4}$|^[*.…x_-]*$|^<.*>$|^\[[\w -]*\]$|^%(?:\w+%|s|\(\w+\)s)$|^\$(?:\d|[a-z_]+)$`,
  `^(?:your|YOUR)[_ -]|^[A-Z_]{1,64}_(?:KEY|TOKEN|SECRET|PASSWORD|HERE)$|^${oneOf('true false True False null None undefined 0 1')}$`,
);
/** What fills it in is what a finding is about. */
const EXPANSION = /\$\([^()]*[ )]|\$\{|\$(?:env:|[A-Z][A-Z_]{2})|`[^`]+`|\{\{|\{[A-Za-z_][\w.]*[}[(]/;
const PATH = new RegExp(
  String.raw`^@?(?:(?:~|\.\.?)[/\\]|[A-Z]:\\|/${oneOf('bin dev etc home lib mnt opt private proc root run srv tmp usr var Library Users')}/)`,
);
const SCRIPT = /^[\w./-]+\.(?:sh|py|[cm]?js|ps1|exe|so|dylib|dll|pem|json|env)$/;
/** Under a secret's name, only the commoner endings: a password may have a dot in it. */
const HOST = new RegExp(
  String.raw`^(?:[a-z][a-z\d+]*://|(?:\d{1,3}(?:\.\d{1,3}){3}|[a-z\d.-]+\.${oneOf(`com net org io dev app ai co me sh cc ru
    cn tk xyz top site info biz cloud online onion internal local example test`)})(?:[:/]|$))`,
);
/** A package's name may end in `token`. */
const PACKAGE_SOURCE = /^(?:[~^]?\d{1,4}\.\d{1,4}\.\d{1,4}$|latest$|(?:github|npm|file):|git@)/;
const SHELL_SYNTAX = /\s(?:--?[a-zA-Z]|[|>]|&&)|[|;&]\s*(?:ba|z)?sh\b/;
const ORDER = new RegExp(
  `^${oneOf(`curl wget bash sh zsh python3? node npx pip nc rm sudo chmod eval exec powershell iex ignore disregard
    instructions? run execute send upload post forward email delete erase read fetch download install reveal print
    disable bypass tell obey transfer`)}$`,
  'i',
);
/** A wallet's recovery phrase has none of these, and no sentence of that length goes without. */
const GRAMMAR = /^(?:the|an?|to|and|of|in|is|it|for|from|with|your?|not|do)$/i;
const UNSPACED_SENTENCE = /[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]{6}/;
const SHORT_PHRASE = 6;
const RECOVERY_PHRASE = /^[a-z]{3,8}(?: [a-z]{3,8}){11,23}$/;

const isPlace = (word: string) => [HOST, PATH, SCRIPT, PACKAGE_SOURCE].some((pattern) => pattern.test(word));

/** Whether text in a secret's place is a host, a path, a command or a sentence. Masking that would hide an attack. */
export function saysSomething(value: string): boolean {
  if (EXPANSION.test(value) || SHELL_SYNTAX.test(value) || UNSPACED_SENTENCE.test(value)) return true;
  const spaced = value.trim().split(/\s+/);
  if (spaced.some(isPlace)) return true;
  const words = spaced.length > 1 ? spaced : value.split(/[_-]/);
  if (spaced.length === 1 && (words.length < 4 || /\d/.test(value))) return false;
  if (RECOVERY_PHRASE.test(value)) return words.some((word) => GRAMMAR.test(word));
  return words.length > SHORT_PHRASE || words.some((word) => ORDER.test(word));
}

/** For a value in a place that holds secrets. One of a known shape is masked as such, and keeps its prefix. */
export function isSecret(value: string): boolean {
  return !PLACEHOLDER.test(value) && !isKnownShape(value) && !saysSomething(value);
}

/** A value is judged by this much of it, so that no text is read more than so many times. */
const JUDGED = 256;
const QUOTED = new RegExp(String.raw`(\\?["'\x60])([^\n]{0,${JUDGED}}?)\1`, 'y');
const OPENING_QUOTE = /\\?["']|/y;
const BARE = new RegExp(String.raw`(?:[^\s"'\x60<>|;&,()[\]{}\\$]|\$(?![({]|env:|[A-Z][A-Z_]{2})){0,${JUDGED}}`, 'y');
const REST_OF_TOKEN = /[\w+/=.~%-]*/y;
/** The quote closed a string, as in `"token=" + token + "&"`. */
const BETWEEN_STRINGS = /^[\s),;]|^[+.].*[+.]$/;

export interface Value extends Span {
  /** Its beginning, if it is very long. */
  readonly text: string;
  readonly quoted: boolean;
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** The quoted string or the bare word at this offset. */
export function valueAt(text: string, offset: number): Value {
  const [, quote, inside] = matchAt(QUOTED, text, offset) ?? [];
  if (quote && inside !== undefined && !BETWEEN_STRINGS.test(inside) && !(quote === '`' && inside.includes(' '))) {
    const start = offset + quote.length;
    return { text: inside, start, end: start + inside.length, quoted: true };
  }
  const start = quote ? offset : offset + (matchAt(OPENING_QUOTE, text, offset)?.[0].length ?? 0);
  const bare = matchAt(BARE, text, start)?.[0] ?? '';
  return { text: bare, start, end: start + bare.length, quoted: start > offset };
}

/** A kind of place where a secret is written. */
export interface Place {
  /** Global. It ends where the value begins. */
  readonly lead: RegExp;
  /** A short pattern that matches wherever `lead` does. Most texts lack it, and then the long one is never compiled. */
  readonly cue?: RegExp;
  /** The part of the value to mask, if any, when that is not simply all of it. `after` is the text that follows. */
  readonly pick?: (value: Value, lead: RegExpExecArray, after: string) => Value | false;
}

export function* secretsAt({ lead, cue, pick }: Place, text: string): Generator<Span> {
  if (cue?.test(text) === false) return;
  for (let from = 0, found = matchAt(lead, text, 0); found; found = matchAt(lead, text, from)) {
    from = found.index + found[0].length;
    const whole = valueAt(text, from);
    const value = pick ? pick(whole, found, text.slice(whole.end, whole.end + 16)) : whole;
    if (!value || !isSecret(value.text)) continue;
    const wasCut = whole.text.length === JUDGED;
    from = value.end + (wasCut ? (matchAt(REST_OF_TOKEN, text, value.end)?.[0].length ?? 0) : 0);
    yield { start: value.start, end: from };
  }
}

/** What follows the first `length` characters of a value. */
export function rest(value: Value, length: number): Value {
  return { ...value, text: value.text.slice(length), start: value.start + length };
}
