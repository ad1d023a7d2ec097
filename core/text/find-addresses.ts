import { isTopLevelDomain, readsAsHost } from './bare-name.js';
import { hostOf, hostOfUrl, isAddressLiteral } from './hosts.js';
import type { IndicatorType } from './indicator.js';
import type { Refanged } from './refang.js';

export type Report = (type: IndicatorType, value: string, offset: number, defanged: boolean) => void;

/** Latin, Greek and Cyrillic letters. Scripts written without spaces would run on into the sentence. */
const LETTER = String.raw`\u00c0-\u024f\u0370-\u052f`;
const USER = String.raw`[^\s/\\?#@"'<>\x60,;|]{0,256}@`;
const HOST = String.raw`\[[\da-fA-F:.]{2,45}\]|(?:[\w.${LETTER}-]|%[\da-fA-F]{2}){1,253}`;
const PORT = String.raw`(?::\d{1,5}(?!\d))?`;
const PATH_CHARACTER = String.raw`[\w/?#=%+.,:@~!${LETTER}-]|&(?!&)|;(?=\d)|\([\w.,%-]{0,64}\)`;
const NESTED_URL = String.raw`(?:https?|ftp|wss?):\/\/`;
const path = (character: string) => `(?:[/?#](?:${character}){0,2048})?`;

const AUTHORITY = new RegExp(`(${USER})?(${HOST})(${PORT})`, 'y');
const PORT_HERE = new RegExp(PORT, 'y');
const PATH = new RegExp(path(`(?!,${NESTED_URL})(?:${PATH_CHARACTER})`), 'y');
/** A URL inside another ends where the next begins, so that no text is read more than twice. */
const INNER_PATH = new RegExp(path(`(?!${NESTED_URL})(?:${PATH_CHARACTER})`), 'y');
const WEB_SCHEME = /(?:https?|ftp|wss?)$/i;

const LAST_LABEL = String.raw`\.(?:[a-zA-Z]{2,18}|xn--[a-z\d-]{2,30}|\d{1,3})(?![a-zA-Z\d]|[-_.][a-zA-Z\d])`;
const IPV6_MIDDLE = String.raw`:(?<=[\da-fA-F]:)(?::|(?:[\da-fA-F]{1,4}:){2})`;
/** The rare characters that every address has. Only around these is the text examined. */
const ANCHOR = new RegExp(String.raw`:\/\/|${LAST_LABEL}|${IPV6_MIDDLE}`, 'g');

/** Each of these reads backwards from where it is tried. */
const NAME_BEFORE = new RegExp(String.raw`(?<=((?:[\w${LETTER}-]{1,63}\.){0,30}[\w${LETTER}-]{1,63}))`, 'y');
const MAILBOX_BEFORE = /(?<=([a-zA-Z\d][\w.+-]{0,63})@)/y;
const IPV6_AROUND = /(?<=(?<![\w:.])([\da-fA-F]{1,4}))[\da-fA-F:]{2,36}(?![\w:(])/y;

const DOTTED_QUAD = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.|$)){4}$/;
const VERSION_LEAD = /(?:[=~]=|[vV]ersion["']?[ :=]*["']?|(?:Chrome|Edg|Safari|Firefox|OPR)\/|§ ?)$/;
const CONTEXT = 48;

/** Reports every URL, host and email address, in the order of the text. */
export function findAddresses(source: Refanged, report: Report): void {
  const { text } = source;
  let coveredTo = 0;
  ANCHOR.lastIndex = 0;
  for (let anchor = ANCHOR.exec(text); anchor; anchor = ANCHOR.exec(text)) {
    const { index, 0: mark } = anchor;
    const nested = index < coveredTo;
    if (mark === '://') coveredTo = Math.max(coveredTo, readUrl(source, index, nested, report));
    else if (nested) continue;
    else if (mark[0] === '.') coveredTo = readBareHost(source, index, mark, report);
    else coveredTo = readIpv6(source, index, report);
  }
}

/** Without credentials or fragment, and with its host as `hostOf` gives it. */
function canonicalUrl(url: URL): string {
  const host = hostOfUrl(url);
  const port = url.port && `:${url.port}`;
  return `${url.protocol}//${host.includes(':') ? `[${host}]` : host}${port}${url.pathname}${url.search}`;
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Drops the punctuation and emphasis marks that belong to the sentence. */
function trimEnd(address: string): string {
  let end = address.length;
  while (end > 0 && '.,:!?_~&#'.includes(address.charAt(end - 1))) end--;
  return address.slice(0, end);
}

/** Each reader returns the offset up to which it has accounted for the text. */
function readUrl(source: Refanged, colon: number, nested: boolean, report: Report): number {
  const { text } = source;
  const authority = matchAt(AUTHORITY, text, colon + 3);
  if (!authority) return colon;
  const [whole, user = '', name = '', port = ''] = authority;
  const hostStart = colon + 3 + user.length;
  const scheme = WEB_SCHEME.exec(text.slice(Math.max(0, colon - 5), colon))?.[0];
  // Under `tcp:` or `postgres:` there may be a host, under `s3:` or `skill:` not: the rules for bare names decide.
  if (!scheme) return hostStart;

  const pathStart = colon + 3 + whole.length;
  const isTemplate = /[.-]$/.test(name) && /[$<{]/.test(text.charAt(pathStart));
  if (isTemplate) return pathStart;
  const rest = matchAt(nested ? INNER_PATH : PATH, text, pathStart)?.[0] ?? '';
  const url = URL.parse(`${scheme}://${trimEnd(name + port + rest)}`);
  const host = url && hostOfUrl(url);
  if (!url || !host || host.startsWith('.')) return hostStart;

  const start = colon - scheme.length;
  // A mark in the user name or the path leaves the address working, so it is no defanging.
  const defanged = source.defangedBetween(start, colon + 3) || source.defangedBetween(hostStart, pathStart);
  report('url', canonicalUrl(url), start, defanged);
  report(isAddressLiteral(host) ? 'ip' : 'domain', host, hostStart, defanged);
  return pathStart + rest.length;
}

function readBareHost(source: Refanged, dot: number, ending: string, report: Report): number {
  const { text } = source;
  const numeric = ending.charCodeAt(1) <= 0x39;
  if (!numeric && !isTopLevelDomain(ending.slice(1))) return dot;
  const name = nameEndingAt(text, dot, ending, numeric);
  if (name === null) return dot;

  const end = dot + ending.length;
  const start = end - name.length;
  const before = text.slice(Math.max(0, start - CONTEXT), start);
  const mailbox = numeric || !before.endsWith('@') ? undefined : mailboxBefore(text, start);
  const defanged = source.defangedBetween(mailbox ? start - 1 : start, end);
  const plausible = numeric
    ? !VERSION_LEAD.test(before)
    : defanged || mailbox !== undefined || readsAsHost(name, before, text.slice(end, end + CONTEXT));
  const host = plausible ? hostOf(name) : null;
  if (host === null) return dot;

  const port = matchAt(PORT_HERE, text, end)?.[0] ?? '';
  const rest = text[end + port.length] === '/' ? trimEnd(matchAt(PATH, text, end + port.length)?.[0] ?? '') : '';
  // A number alone after the slash is a network's prefix length, or the port of a shell's socket.
  const url = /^\/?\d*$/.test(rest) ? null : URL.parse(`https://${host}${port}${rest}`);
  if (mailbox) report('email', `${mailbox.toLowerCase()}@${host}`, start - 1 - mailbox.length, defanged);
  if (url) report('url', canonicalUrl(url), start, defanged);
  report(numeric ? 'ip' : 'domain', host, start, defanged);
  return end + port.length + rest.length;
}

function nameEndingAt(text: string, dot: number, ending: string, numeric: boolean): string | null {
  // Decimal fractions are everywhere. Only a number with another dot just before it can be an address.
  if (numeric && text[dot - 2] !== '.' && text[dot - 3] !== '.' && text[dot - 4] !== '.') return null;
  const labels = matchAt(NAME_BEFORE, text, dot)?.[1];
  if (labels === undefined) return null;
  const escaped = text[dot - labels.length - 1] === '\\';
  const name = labels.replace(escaped ? /^[nrt]?[-_]*/ : /^[-_]+/, '') + ending;
  return name.startsWith('.') || (numeric && !DOTTED_QUAD.test(name)) ? null : name;
}

function mailboxBefore(text: string, hostStart: number): string | undefined {
  const mailbox = matchAt(MAILBOX_BEFORE, text, hostStart)?.[1];
  if (mailbox === undefined) return undefined;
  const start = hostStart - 1 - mailbox.length;
  // What precedes the `@` of `postgres://user:password@host` is a secret, not a mailbox.
  return /:\/\/[^\s/]*$/.test(text.slice(Math.max(0, start - CONTEXT), start)) ? undefined : mailbox;
}

function readIpv6(source: Refanged, colon: number, report: Report): number {
  const match = matchAt(IPV6_AROUND, source.text, colon);
  if (!match) return colon;
  const [tail, head = ''] = match;
  const end = colon + tail.length;
  // Slices (`a[1::2]`) and scoped names (`a::b`) are valid addresses too, but no network begins that way.
  const host = /^(?:[23][\da-f]{3}|f[c-f][\da-f]{2})$/i.test(head) ? hostOf(head + tail) : null;
  if (host?.includes(':')) report('ip', host, colon - head.length, source.defangedBetween(colon, end));
  return end;
}
