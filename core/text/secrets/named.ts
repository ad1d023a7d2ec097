import type { Span } from '../line-index.js';
import { isSecret, type Place, secretsAt, type Value } from './values.js';

export const PASSWORD = 'pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd|pw)|mnemonic|(?:seed|recovery)[_ -]?phrase';
export const TOKEN = '(?:api|access|private|secret|account|auth|license|master)[_-]?key|secret|token|(?<![a-z])auth';
/** These name ordinary things too. */
const PERHAPS = 'key|credentials?';
const SUFFIX = String.raw`\d{0,3}(?:[_-][a-z\d]{1,16}){0,2}`;
/** `TOKEN_URL` is about a token, and holds none. */
const ABOUT = /[_-](?:file|path|dir|ur[il]|name|type|env|var|header|field|len(?:gth)?|count|limit|size|mode|method)\b/i;
const ASSIGNS = String.raw`(?:\\?["']\]?|\*\*)?(?:[ \t]{0,24}(?::=|=>|:-|=(?!=)|:(?!:|//))(?:\*\*(?= ))?[ \t]{0,24}|>(?=[^<\n]{1,256}</))`;

const CODE = /^(?:[A-Za-z_$][\w$]{0,40}[?!]?\.[A-Za-z_]|[$!*@#-])|pass|pwd|token|secret|key|auth|cred/i;
export const KEYWORD =
  /^(?:str(?:ing)?|bytes|bool(?:ean)?|int|number|any|text|required|optional|none|nil|yes|no|include|omit|same-origin|bearer|basic|oauth2?|await|new|read|write|inherit)$/i;
const ENDS_THERE = /^(?:[ \t]*(?:\r?\n|$|#|\\n)|["'`;&<])/;

function assigned(value: Value, lead: RegExpExecArray, after: string): Value | false {
  const { 0: whole, 1: password, 2: token, 3: suffix = '' } = lead;
  const { text, quoted } = value;
  if (ABOUT.test(suffix) || KEYWORD.test(text) || (!quoted && /^[([]/.test(after))) return false;
  const isVariable = /^[A-Z][A-Z\d_]*=$/.test(whole);
  const hasDigit = /\d/.test(text) && (quoted || isVariable || !/^[A-Za-z_]\w{0,40}\.[A-Za-z_]/.test(text));
  if (!password && !token) return text.length >= 6 && !/\s/.test(text) && (quoted || hasDigit || isVariable) && value;
  if (quoted || isVariable) return value;
  if (hasDigit) return text.length >= 4 && value;
  // Letters alone may be a name in code, or the first word of a sentence.
  const spacedAsCode = !password && whole.includes(' =');
  return text.length >= 6 && !spacedAsCode && !CODE.test(text) && ENDS_THERE.test(after) && value;
}

const SIGNED = 'sig|signature|sign|hmac|jwt|session(?:_?id)?|sid|appid|ticket|otp|credential';
const isWord = ({ text }: Value) => /^[A-Za-z][a-z]{0,14}[.:]?$/.test(text) || /^[A-Z_]+$/.test(text);

export const NAMED_PLACES: readonly Place[] = [
  {
    lead: new RegExp(`(?:(${PASSWORD})|(${TOKEN})|${PERHAPS})(${SUFFIX})${ASSIGNS}`, 'gi'),
    cue: /pass|pw|mnemonic|phrase|key|secret|token|auth|credential/i,
    pick: assigned,
  },
  {
    lead: new RegExp(
      String.raw`(?:[?&#]|&amp;|%3F|%26)(?:[\w.-]{0,32}(?:${PASSWORD}|${TOKEN}|key)|(?:[\w-]{0,24}[_-])?(?:${SIGNED})|code(?==[\w%-]{16}))(?:=|%3D)(?!["'\x60])`,
      'gi',
    ),
    cue: /[?&#%]/,
  },
  { lead: /\bBearer /g, pick: (value) => value.text.length >= 8 && !isWord(value) && value },
  {
    lead: /authorization\\?["']?[:=] ?\\?["']?(?:(?:basic|bearer|token|bot|api-?key|key|oauth|ssws) |(?=[\w.+/=-]{16}))/gi,
    cue: /authorization/i,
    pick: (value) => value.text.length >= 6 && value,
  },
  {
    lead: /(?:\bauth ?= ?|BasicAuth|DigestAuth|NetworkCredential|\.login)\( ?["'][^"'\n]{0,64}["'], ?(?=["'])/g,
    cue: /\(/,
  },
  {
    lead: /\b(?:IDENTIFIED BY|PASSWORD|ConvertTo-SecureString(?: -String)?) (?=["'])|\blogin \S{1,64}\s{1,8}password (?=\S+[ \t]*$)/gim,
    cue: /identified|password|convertto/i,
  },
  {
    lead: /\b(?:password|passphrase|token|API key) is:? |(?:密码|口令|密钥|令牌)[:：] ?(?=[!-~]+(?:\s|$))/gi,
    cue: / is|[^\0-~][:：]/i,
    pick: (value) => (value.quoted || /\d/.test(value.text)) && value,
  },
];

/** The last `@` ends it, since people leave those of a password unescaped. */
const USER_AND_PASSWORD = /(:\\?\/\\?\/(?:[^\s:/"'<>]{0,128}:)?)([^\s/"'<>]{1,256})@/g;
const RANDOM_NAME = /^(?=.*\d)[\w-]{16,}(?::|$)/;
const COOKIES = /(?:\bcookie\\?["']?: ?|\s(?:-b|--cookie)[ =])\\?["']?(?=[\w.-]{1,64}=)([^\n"']{1,4096})/gi;
const COOKIE = /=([^;\s\\]+)/g;

/** Secrets that a name, a header or their place in an address gives away. */
export function* namedSecrets(text: string): Generator<Span> {
  for (const place of NAMED_PLACES) yield* secretsAt(place, text);
  for (const { index, 1: lead = '', 2: value = '' } of text.includes('@') ? text.matchAll(USER_AND_PASSWORD) : []) {
    const user = lead.replace(/^[:\\/]+/, '');
    const start = index + lead.length;
    // A token may stand in the user's place, with or without a password.
    const name = user.slice(0, -1);
    if (RANDOM_NAME.test(name) && isSecret(name)) yield { start: start - user.length, end: start - 1 };
    if ((user !== '' || RANDOM_NAME.test(value)) && isSecret(value)) yield { start, end: start + value.length };
  }
  for (const { index, 0: whole, 1: list = '' } of /cookie|\s-b/i.test(text) ? text.matchAll(COOKIES) : []) {
    for (const { index: at, 1: value = '' } of list.matchAll(COOKIE)) {
      const start = index + whole.length - list.length + at + 1;
      if (isSecret(value)) yield { start, end: start + value.length };
    }
  }
}
