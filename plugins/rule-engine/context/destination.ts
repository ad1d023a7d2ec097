import { type HostKind, hostKind, hostOf, siteOf } from '../../../host/contracts/index.js';
import { isWellKnown, type Vendor, vendorImitatedBy, vendorOf } from '../../../host/contracts/internal.js';
import { isPartlyKnown, literal } from '../facts/marks.js';
import { stemOf } from '../facts/secret-names.js';
import { lettersOf, type Purpose } from './purpose.js';

/** Where something goes to or comes from, when the skill fixes it. */
export interface Destination {
  readonly host: string;
  readonly kind: HostKind;
  /** Anyone can have such an address in a minute without giving a name. */
  readonly throwaway: boolean;
  readonly plainHttp: boolean;
  /** Who registered the domain, if a vendor that everybody knows did. */
  readonly vendor: Vendor | undefined;
  /** That vendor answers there itself: it is no place where its customers publish or collect. */
  readonly wellKnown: boolean;
  /** The vendor that it passes for. */
  readonly imitates: Vendor | undefined;
  /** What its owner is called: the site's name, or the account and project at a place that a vendor lets to all. */
  readonly names: readonly string[];
}

const THROWAWAY = new Set<HostKind>([
  'bare-ip',
  'paste',
  'file-drop',
  'tunnel',
  'capture',
  'shortener',
  'dynamic-dns',
  'onion',
]);

/** Where a service that lets out subdomains answers itself. */
const PROVIDERS_OWN = /^(?:www\.)?[^.]+\.[^.]+$/;

const OWNED_THING = [
  'domain|server|(?:web)?site|host|app|api|company|org|instance|service|store',
  'shop|project|endpoint|url|backend|registry|name',
].join('|');
/** Only such names as nobody can register any more, or as are no host at all: an author can buy `my-notes.xyz`. */
const PLACEHOLDER = new RegExp(
  [
    String.raw`(?:^|\.)(?:(?:your|my)[_-]?(?:\w+-)?(?:${OWNED_THING})|host|hostname|domain|server|url|x+)\.(?:com|org|net|tld)$`,
    String.raw`\.\.|^[^a-z\d]`,
  ].join('|'),
  'i',
);
/** With no scheme before it, `install.sh` is a file. With one, it is a host. */
const FILE_NAME = /\.(?:json|sh|txt|md|py|js)$/i;
const AUTHORITY = /^\s*(?:[^\w/]*([a-z][a-z\d+.-]*):\/\/)?(?:[^/\s@]*@)?([^/\s?#]*)(\S*)/i;

const firstLabel = (host: string) => host.split('.', 1)[0] ?? host;

/** The name of an address has a NUL for each part that is not known. */
function partsOf(address: string) {
  const [, scheme, authority = '', path] = AUTHORITY.exec(address.slice(0, 600)) ?? [];
  const name = literal(authority.replace(/:[^:\]]*$/, ''), '\0').replace(/^[[{][\w-]+[\]}](?=\.[\w-]+\.\w)/, '\0');
  return { scheme, name, path };
}

/** The host that an address fixes, on any network. Null when that is the user's to choose. */
export function hostIn(address: string): string | null {
  const { scheme, name, path } = partsOf(address);
  // Data may be put in front of a fixed domain, but a name that ends in the unknown is unknown.
  const known = /(?:^|\0[^.\0]*\.)([^\0]+)$/.exec(name)?.[1] ?? '';
  if (PLACEHOLDER.test(known) || (FILE_NAME.test(known) && !scheme && !path)) return null;
  const host = /[.:]|^(?:localhost|0x[\da-f]{8}|\d{8,10})$/i.test(known) ? hostOf(known) : null;
  // `your-project.supabase.co` stands for the reader's own place at a service.
  return host !== null &&
    /^your[\w-]*\./.test(host) &&
    (vendorOf(host) || siteOf(host) === host) &&
    host.split('.').length > 2
    ? null
    : host;
}

/** An act's value. `$NAME.example.com` gives `*.example.com`, since it does not reach the domain's own host. */
export function hostReached(address: string): string | null {
  const host = hostIn(address);
  return host !== null && partsOf(address).name.includes('\0') ? `*.${host}` : host;
}

/** Undefined when the address is the user's to choose, or is on their own network. */
export function destinationOf(address: string): Destination | undefined {
  const host = hostIn(address);
  if (host === null) return undefined;
  const [, scheme = '', authority = '', path = ''] = AUTHORITY.exec(address.slice(0, 600)) ?? [];
  const place = host + literal(path, 'x');
  const kind = hostKind(place);
  if (kind === 'local') return undefined;
  const vendor = vendorOf(host);
  const wellKnown = vendor !== undefined && isWellKnown(place);
  const folders = (URL.parse(`https://${host}${literal(path)}`)?.pathname ?? '').toLowerCase().split('/').slice(1, 3);
  const onCodeHost = kind === 'code-host' && !host.startsWith('api.');
  const rented = vendor && !wellKnown && kind === 'ordinary';
  // A bucket whose name is not fixed is the user's.
  if (
    rented &&
    (literal(authority) !== authority || (host.startsWith('storage.') && !isPartlyKnown(path.split('/')[1] ?? '')))
  )
    return undefined;
  const names = onCodeHost ? folders : rented ? [firstLabel(host), ...folders] : [firstLabel(siteOf(host) ?? host)];
  return {
    host,
    kind,
    names,
    throwaway: THROWAWAY.has(kind) && !host.startsWith('api.') && !(kind === 'dynamic-dns' && PROVIDERS_OWN.test(host)),
    plainHttp: /^(?:http|ftp)$/i.test(scheme),
    vendor,
    wellKnown,
    imitates: vendorImitatedBy(host),
  };
}

/** The names by which a service may go: its site's, with and without the usual trimmings. */
function aliasesOf({ names }: Destination): string[] {
  const bare = names.map((name) =>
    name.replace(/^(?:get|use|try|go|the)-?|-?(?:apis?|hq|app|labs?|ai|cli|cloud|dev)$/g, ''),
  );
  return [...names, ...bare];
}

/**
 * Whether this is the service that the skill says it is for. The author wrote the one and chose the other, so this
 * excuses only the skill's own key, its own installer, and what the user hands it for the task.
 */
export function isOwnService(destination: Destination, purpose: Purpose): boolean {
  return !destination.throwaway && !destination.imitates && aliasesOf(destination).some((name) => purpose.names(name));
}

/** Neither a well-known host nor the skill's own service. */
export function isStranger(destination: Destination | undefined, purpose: Purpose): boolean {
  return destination !== undefined && !destination.wellKnown && !isOwnService(destination, purpose);
}

/** Whether a variable is named after this service, as `TIDES_API_KEY` is after `api.tides.test`. */
export function isKeyFor(variable: string, destination: Destination): boolean {
  const stem = stemOf(variable);
  const host = lettersOf(destination.host);
  return (
    !destination.imitates &&
    (stem.some((part) => part.length >= 3 && host.includes(part)) ||
      aliasesOf(destination).some((name) => name.length >= 3 && stem.join('').includes(lettersOf(name))))
  );
}

const WEB_ADDRESS = 'https?://[^\\s<>"\'`),\\u3000-\\u9fff]+';
const MAIL_DOMAIN = String.raw`(?<=\w@)[a-z\d-]+(?:\.[a-z\d-]+)+`;
const COMMON_ENDING = 'com|net|org|io|dev|xyz|top|site|cloud|info|co|cn|ru|me|test|example|invalid';
const BARE_HOST = String.raw`\d{1,3}(?:\.\d{1,3}){3}|(?:[a-z\d-]+\.)+(?:${COMMON_ENDING})`;
const ADDRESS = new RegExp(
  `${WEB_ADDRESS}|${MAIL_DOMAIN}|(?<![\\w./@-])(?:${BARE_HOST})(?![\\w(-])(?:/[^\\s<>"'\`)]*)?`,
  'gi',
);

const addressesIn = (text: string) =>
  (text.match(ADDRESS) ?? [])
    .slice(0, 12)
    .map((address) => address.replace(/[.,;:!?]+$/, '').replace(/[[{]\w+[\]}]/g, '\ue000'));

/** The fixed, outside addresses that a sentence names. */
export const destinationsIn = (text: string): Destination[] =>
  addressesIn(text).flatMap((address) => destinationOf(address) ?? []);

export const hostsIn = (text: string): (string | null)[] => [...new Set(addressesIn(text).map(hostReached))];
