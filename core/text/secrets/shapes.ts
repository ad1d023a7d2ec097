import type { Span } from '../line-index.js';

/** An escape such as `\n` or `%20` ends in a letter or a digit, and still ends a word. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|%[\dA-Fa-f]{2}))`;
/** `x{16}x*` stands for `x{16,}`, which overflows V8's stack on a run of megabytes. */
const run = (character: string, least: number) => `${character}{${least}}${character}*`;
const TOKEN = String.raw`[\w-]`;
const SLASH = String.raw`\\?/`;

const PREFIXES = [
  String.raw`svc_(?=[\da-f]{64})|sk-ant-|sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_`,
  String.raw`gl(?:pat|ptt|rt|dt)-|xox[abeprs]-|xapp-|AIza|GOCSPX-|ya29\.|pypi-(?=AgE)|dckr_pat_|whsec_|hvs\.`,
].join('|');
/** These also begin ordinary names, so no `_` or `-` may follow. */
const SHORT_PREFIXES = 'npm_|hf_|gsk_|xai-|pplx-|r8_|shp(?:at|ss|ca)_|do[opr]_v1_|sbp_|ntn_|lin_api_|tvly-|dapi';

/** Whoever holds one of these addresses can post to it. */
const WEBHOOKS = [
  String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/`,
  String.raw`discord(?:app)?\.com/api/(?:v\d{1,2}/)?webhooks/\d{1,24}/`,
  String.raw`office\.com/webhook(?:b2)?/`,
  String.raw`hooks\.zapier\.com/hooks/catch/`,
  String.raw`maker\.ifttt\.com/[\w-]{1,16}/(?:[\w-]{1,64}/(?:json/)?with/key/)?`,
  String.raw`hc-ping\.com/`,
].map((address) => address.replaceAll('/', SLASH));

/** What stands before the group stays, and tells the reader what kind of secret was there. */
const KEYS = [
  `(?:${PREFIXES})(${run(TOKEN, 16)})`,
  `(?:${SHORT_PREFIXES})(${run('[A-Za-z0-9]', 30)})`,
  `(?:AKIA|ASIA)([A-Z0-9]{16})`,
  String.raw`eyJ(${run(TOKEN, 8)}\.${run(TOKEN, 8)}\.${TOKEN}*)`,
  String.raw`SG\.(${TOKEN}{22}\.${run(TOKEN, 22)})`,
];
const ADDRESSES = [
  `(?:${WEBHOOKS.join('|')})(${run(String.raw`[\w/@\\-]`, 8)})`,
  String.raw`/(?:web)?hooks?${SLASH}((?=[a-zA-Z_-]{0,32}\d)${run(TOKEN, 20)})`,
  String.raw`(?:/bot\d{1,16}(?::|%3[Aa])|\b\d{8,10}:(?=AA))(${run(TOKEN, 16)})`,
];
const SHAPES = [...KEYS, ...ADDRESSES];
const SHAPE = new RegExp(`${WORD_START}(?:${KEYS.join('|')})|${ADDRESSES.join('|')}`, 'g');
const WHOLE_SHAPE = new RegExp(`^(?:${SHAPES.join('|')})$`);
/** It matches wherever a shape does, and is far quicker to compile. */
const MAY_HOLD_SHAPE = /(?<![\w-])[\w-]{16}|eyJ|hook|ifttt|hc-ping/;
/** As in `sk-learn-model-training`. */
const HYPHENATED_NAME = /^[a-z]{1,13}(?:-[a-z]{1,13}\d?){1,12}$/;

export function isKnownShape(value: string): boolean {
  const body = WHOLE_SHAPE.exec(value)?.slice(1).find(Boolean);
  return body !== undefined && !HYPHENATED_NAME.test(body);
}

/** Keys and tokens that their own form gives away. */
export function* knownShapes(text: string): Generator<Span> {
  if (!MAY_HOLD_SHAPE.test(text)) return;
  for (const match of text.matchAll(SHAPE)) {
    const body = match.slice(1).find(Boolean) ?? '';
    const end = match.index + match[0].length;
    if (!HYPHENATED_NAME.test(body)) yield { start: end - body.length, end };
  }
}

/** An RSA key of 8,192 bits takes about 6,500 characters. */
const KEY_BLOCK = /(-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----)[\s\S]){0,16384})/g;
const ROW = /(?<!\\)[A-Za-z0-9+/]+=*|(?<=\\[nr])[A-Za-z0-9+/]+=*/g;
const FULL_ROW = 32;
/** Quotes and the like may stand round a row, and no word. */
const BETWEEN_ROWS = /^(?:[\s"'>#,;+\\]|(?<=\\)[nr]){0,48}$/;
const ROW_END = /^(?:["',;+ \\]{0,8}(?:\r?\n|$)|\\[nr])/;

/** The rows of private keys. Words under a key's header stay, or a header could hide anything. */
export function* keyRows(text: string): Generator<Span> {
  if (!text.includes('-----BEGIN ')) return;
  for (const { index, 1: header = '', 2: body = '' } of text.matchAll(KEY_BLOCK)) {
    let afterFullRow = 0;
    for (const { index: start, 0: row } of body.matchAll(ROW)) {
      const end = start + row.length;
      const isLast = () =>
        BETWEEN_ROWS.test(body.slice(afterFullRow, start)) && ROW_END.test(body.slice(end, end + 12));
      if (row.length >= FULL_ROW) afterFullRow = end;
      else if (row === '+' || !isLast()) continue;
      yield { start: index + header.length + start, end: index + header.length + end };
    }
  }
}
