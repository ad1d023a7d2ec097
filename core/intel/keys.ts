import { remembered } from '../remembered.js';
import {
  enclosingDomains,
  hostKind,
  hostOf,
  hostOfUrl,
  isAddressLiteral,
  isSharedHost,
  parseAddress,
} from '../text/hosts.js';
import type { Indicator } from '../text/indicator.js';
import { refang } from '../text/refang.js';
import type { Signature } from './model.js';
import { packageKeys } from './packages/package-url.js';

const HASH = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/i;
const EMAIL = /^(?:mailto:)?([^\s@/:]+)@([^\s@/:]+)$/i;
const NETWORK_RANGE = /^[\d.]+\/\d+$/;
const DOTTED_OR_IPV6 = /\.|:.*:/;

/** Bounds the keys of one URL. A signature that goes deeper matches its own URL only. */
const MAX_DEPTH = 12;

/** These serve the files of the GitHub repository that their first two segments name. */
const GITHUB_MIRRORS = new Set(['raw.githubusercontent.com', 'codeload.github.com']);

/**
 * The key under which an indicator signature is filed, or null for one that is matched against text.
 * The value's own shape decides its type, so that a URL labelled `domain` is never widened to its host.
 */
export function signatureKey(signature: Pick<Signature, 'pattern_type' | 'pattern_value' | 'ioc_type'>): string | null {
  const { pattern_type, pattern_value, ioc_type } = signature;
  if (pattern_type === 'package') return packageKeys(pattern_value)[0] ?? null;
  if (pattern_type !== 'ioc' && (pattern_type !== 'exact' || ioc_type === null)) return null;
  const value = refang(pattern_value.trim()).text.replace(/^\*?\./, '');
  if (HASH.test(value)) return `hash:${value.toLowerCase()}`;
  if (EMAIL.test(value)) return emailKeys(value)[0] ?? null;

  const url = DOTTED_OR_IPV6.test(value) && !NETWORK_RANGE.test(value) ? parseAddress(value) : null;
  if (!url) return null;
  const namesHost = ioc_type === 'domain' || ioc_type === 'ip' || (ioc_type === null && !value.includes('/'));
  const keys = namesHost && url.pathname === '/' && !url.search ? hostKeys(hostOfUrl(url)) : urlKeys(url);
  return keys[0] ?? null;
}

/** Two layers ask about each address, and the same hosts come up again and again. */
const recentKeys = remembered((typed) => {
  const space = typed.indexOf(' ');
  return addressKeys(typed.slice(0, space) as Indicator['type'], typed.slice(space + 1));
}, 4096);

/** The key of every signature that would cover this indicator, the narrowest first. */
export function lookupKeys({ type, value }: Pick<Indicator, 'type' | 'value'>): string[] {
  if (type === 'hash') return [`hash:${value.toLowerCase()}`];
  // Its name alone does not decide, so it is no match for `matchIndicators`.
  if (type === 'package') return [];
  return [...recentKeys(`${type} ${value}`)];
}

function addressKeys(type: Indicator['type'], value: string): string[] {
  if (type === 'email') return emailKeys(value);
  const url = parseAddress(value);
  if (!url) return [];
  const host = hostOfUrl(url);
  // A host alone is also the URL of its front page, unless the host is everybody's.
  return [...(type === 'url' || !isSharedHost(host) ? urlKeys(url) : []), ...hostKeys(host)];
}

function hostKeys(host: string): string[] {
  if (isAddressLiteral(host)) return [`ip:${host}`];
  return enclosingDomains(host)
    .filter((domain) => domain.includes('.'))
    .map((domain) => `domain:${domain}`);
}

function emailKeys(address: string): string[] {
  const [, mailbox, domain] = EMAIL.exec(address) ?? [];
  const host = domain && hostOf(domain);
  return mailbox && host ? [`email:${mailbox.toLowerCase()}@${host}`, ...hostKeys(host)] : [];
}

function urlKeys(url: URL): string[] {
  const host = hostOfUrl(url).replace(/^www\./, '');
  const port = ['', '80', '443'].includes(url.port) ? '' : `:${url.port}`;
  // Code hosts ignore letter case in names. In a short link it is all that tells two apart.
  const caseMatters = hostKind(host) === 'shortener';
  const fold = (part: string) => (caseMatters ? unescaped(part) : unescaped(part).toLowerCase());
  const segments = fold(url.pathname.replace(/\.git(?=\/|$)/, ''))
    .split('/')
    .filter(Boolean);
  const parameters = fold(url.search.slice(1)).split('&').filter(Boolean);

  const root = `url:${host}${port}`;
  const paths = prefixes(segments, '/').map((path) => `${root}/${path}`);
  const queries = prefixes(parameters, '&').map((query) => `${paths[0] ?? root}?${query}`);
  const keys = [...queries, ...paths];
  if (keys.length === 0 || !isSharedHost(host)) keys.push(root);
  if (GITHUB_MIRRORS.has(host))
    keys.push(...prefixes(segments.slice(0, 2), '/').map((path) => `url:github.com/${path}`));
  return keys;
}

/** The whole, then ever shorter beginnings of it. */
function prefixes(parts: readonly string[], separator: string): string[] {
  const joined: string[] = [];
  for (let length = parts.length; length > 0; length = Math.min(length - 1, MAX_DEPTH)) {
    joined.push(parts.slice(0, length).join(separator));
  }
  return joined;
}

/** Undoes the percent escapes that change nothing about where a URL leads. */
function unescaped(part: string): string {
  return part.replace(/%[2-7][\da-f]/gi, (code) => {
    const character = decodeURIComponent(code);
    return /[\w.~-]/.test(character) ? character : code;
  });
}
