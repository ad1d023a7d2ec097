import { tldts } from '../lazy-libraries.js';
import { safeText } from '../text/evidence.js';
import { hostOf, isSharedHost } from '../text/hosts.js';
import type { IndicatorType } from '../text/indicator.js';
import { normalize } from '../text/normalize.js';
import { refang } from '../text/refang.js';
import { LOST, SAVE_AS_UTF8 } from '../text/undecoded.js';
import { signatureKey } from './keys.js';
import type { Signature } from './model.js';
import { matchesOrdinarySkills } from './ordinary-skills.js';
import { namedPackage } from './packages/package-url.js';
import { readIntervals } from './packages/versions.js';

type Pattern = Pick<Signature, 'pattern_type' | 'pattern_value' | 'ioc_type'>;

const MAX_PATTERN_LENGTH = 8192;
/** A report may list thousands of versions. */
const MAX_PACKAGE_LENGTH = 2 ** 18;
/** A scan takes time in proportion to this, for each character of a skill. */
const MAX_REGEX_STEPS = 10_000;
const MIN_TEXT_LENGTH = 3;

const TOO_WIDE = 'would match almost every skill';
const FORMS: Readonly<Record<IndicatorType, string>> = {
  ip: 'a single IP address',
  domain: 'a domain name',
  url: 'a URL',
  hash: 'an MD5, SHA-1 or SHA-256 hash in hexadecimal',
  email: 'an email address',
};
/** Feeds often call a URL by the type of its host, and the reverse. */
const SHAPES: Readonly<Record<IndicatorType, readonly string[]>> = {
  ip: ['ip', 'url'],
  domain: ['domain', 'ip', 'url'],
  url: ['url'],
  hash: ['hash'],
  email: ['email'],
};

const KEY = /^(?<shape>\w+):(?<host>[^/?]*)(?<below>.?)/;
const HOST_NAME = /^[\w-]+(?:\.[\w-]+)+$/;
/** A browser reads `1.2.3` as an address, but in a feed it is one that was cut short. */
const SHORT_ADDRESS = /^\d+(?:\.\d+){1,2}$/;
const THIS_MACHINE = /^(?:127\.[\d.]+|0\.0\.0\.0|::1?|localhost)$/;
const WHOLE_HOST = /^(?:https?:\/\/)?\*?\.?([\w.-]+)\/?$/i;
const NEEDS_BACKTRACKING = /\(\?<?[=!]|\\[1-9]|\\k</;

/** Why this pattern must not be stored, in words that read on from its field's name. Undefined when it may be. */
export async function checkSignature(pattern: Pattern): Promise<string | undefined> {
  const { pattern_type, pattern_value, ioc_type } = pattern;
  if (pattern_value.trim() === '') return 'is empty';
  if (pattern_value.includes(LOST)) return SAVE_AS_UTF8;
  const longest = pattern_type === 'package' ? MAX_PACKAGE_LENGTH : MAX_PATTERN_LENGTH;
  if (pattern_value.length > longest) return `is longer than ${longest} characters`;
  if (pattern_type === 'package') return packageFault(pattern_value);
  if (pattern_type === 'regex') return regexFault(pattern_value);
  const isIndicator = pattern_type === 'ioc' || (pattern_type === 'exact' && ioc_type !== null);
  return isIndicator ? indicatorFault(pattern) : textFault(pattern);
}

function packageFault(url: string): string | undefined {
  const named = namedPackage(url);
  if (!named) return 'is not a package URL, such as pkg:npm/name';
  return readIntervals(named.versions)
    ? undefined
    : 'must give its versions as in pkg:npm/name@1.0.1 || >=2.0.0 <2.1.0';
}

function indicatorFault(pattern: Pattern): string | undefined {
  const { pattern_value, ioc_type } = pattern;
  const malformed = `is not ${ioc_type ? FORMS[ioc_type] : 'an IP address, domain, URL, hash or email address'}`;
  const { shape, host = '', below } = KEY.exec(signatureKey(pattern) ?? '')?.groups ?? {};
  if (!shape) return wholeHostFault(pattern_value) ?? malformed;
  if ((ioc_type && !SHAPES[ioc_type].includes(shape)) || SHORT_ADDRESS.test(pattern_value.trim())) return malformed;
  if (shape === 'domain' && !HOST_NAME.test(host)) return malformed;
  return shape === 'hash' || shape === 'email' || below ? undefined : hostFault(host);
}

function hostFault(host: string): string | undefined {
  if (THIS_MACHINE.test(host)) return "is every machine's own address";
  if (!isSharedHost(host)) return undefined;
  const { publicSuffix, isIcann } = tldts().parse(host);
  if (publicSuffix === host && isIcann) return 'is a public suffix, and would match every domain under it';
  // Any single word counts as a suffix, listed or not.
  return host.includes('.') ? "is a whole shared host: give the attacker's own URL or subdomain on it" : undefined;
}

function wholeHostFault(text: string): string | undefined {
  const [, name] = WHOLE_HOST.exec(refang(text.trim()).text) ?? [];
  const host = name && hostOf(name);
  return host ? hostFault(host) : undefined;
}

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const spacedTokens = (text: string) => ` ${(text.toLowerCase().match(/[\p{L}\p{N}_]+|\S/gu) ?? []).join(' ')} `;

function textFault({ pattern_type, pattern_value }: Pattern): string | undefined {
  const compared = (text: string) => (pattern_type === 'fuzzy' ? wordsOf(text).join(' ') : text);
  const phrase = compared(normalize(pattern_value).trim());
  if (phrase === '') return 'has nothing that can be matched';
  if (phrase.length < MIN_TEXT_LENGTH) return `is shorter than ${MIN_TEXT_LENGTH} characters, and ${TOO_WIDE}`;
  if (matchesOrdinarySkills((text) => spacedTokens(compared(text)).includes(spacedTokens(phrase)))) return TOO_WIDE;
  // Without a dot, `shop` is a word and not a suffix.
  return pattern_value.includes('.') ? wholeHostFault(pattern_value) : undefined;
}

async function regexFault(source: string): Promise<string | undefined> {
  const { RE2JS, RE2JSException } = await import('re2js');
  try {
    const regex = RE2JS.compile(RE2JS.translateRegExp(source), RE2JS.MULTILINE);
    if (regex.programSize() > MAX_REGEX_STEPS) return 'repeats too much to run quickly: lower its {n} counts';
    if (regex.test('')) return `matches the empty string, and so ${TOO_WIDE}`;
    return matchesOrdinarySkills((text) => regex.test(text)) ? TOO_WIDE : undefined;
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return NEEDS_BACKTRACKING.test(source)
      ? 'cannot run in linear time: it has a back-reference or a look-around'
      : `is not a regular expression in RE2 syntax (${safeText(error.message, 120)})`;
  }
}
