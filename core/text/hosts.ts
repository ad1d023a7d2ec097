import { ipaddr, tldts } from '../lazy-libraries.js';
import { CHAT_HOOKS, PUBLISHING_SITES, SERVICES } from './host-lists.js';

type ServiceKind = keyof typeof SERVICES;
export type HostKind = ServiceKind | 'local' | 'bare-ip' | 'chat-hook' | 'onion' | 'ordinary';

const SERVICE_KINDS = new Map(
  (Object.keys(SERVICES) as ServiceKind[]).flatMap((kind) => SERVICES[kind].map((name) => [name, kind] as const)),
);
const HOOK_PATHS = new Map(Object.entries(CHAT_HOOKS));
const SHARED = new Set([...SERVICE_KINDS.keys(), ...HOOK_PATHS.keys(), ...PUBLISHING_SITES]);

/** Here each customer has a subdomain. Elsewhere a subdomain, such as `gist.github.com`, is the service's own. */
const LETS_SUBDOMAINS = new Set<HostKind | undefined>(['tunnel', 'capture', 'dynamic-dns', 'free-hosting']);

const LOCAL_RANGES = new Set(['unspecified', 'loopback', 'private', 'linkLocal', 'uniqueLocal', 'carrierGradeNat']);
const LOCAL_NAME = /^[^.]+$|\.(?:localhost|local|localdomain|internal|lan|home\.arpa)$/;

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const SUFFIX_OPTIONS = { allowPrivateDomains: true, extractHostname: false };

/** Reads a URL, `host/path` or a host as a browser would, whatever its scheme. The result's scheme is arbitrary. */
export function parseAddress(urlOrHost: string): URL | null {
  const address = urlOrHost.trim();
  const scheme = /^https:/i.test(address) ? 'https' : 'http';
  const rest = address.replace(SCHEME, '');
  // `file:///etc` has no host, though the parser would take `etc` for one.
  if (rest.startsWith('/')) return null;
  return URL.parse(`${scheme}://${/^[\da-f]*:.*:/i.test(rest) && ipaddr().IPv6.isValid(rest) ? `[${rest}]` : rest}`);
}

/** In lower case and punycode, with no brackets or final dot. An IPv4 address, however spelled, is dotted decimal. */
export function hostOf(urlOrHost: string): string | null {
  const url = parseAddress(urlOrHost);
  return url && hostOfUrl(url);
}

export function hostOfUrl({ hostname }: URL): string {
  if (hostname.startsWith('[')) return ipaddr().process(hostname.slice(1, -1)).toString();
  return hostname.endsWith('.') ? hostname.slice(0, -1) : hostname;
}

/** For a host as `hostOf` gives it. */
export function isAddressLiteral(host: string): boolean {
  return /^[\d.]+$|:/.test(host);
}

/** The name itself, then each domain above it. */
export function enclosingDomains(host: string): string[] {
  const domains = [host];
  for (let dot = host.indexOf('.'); dot !== -1; dot = host.indexOf('.', dot + 1)) domains.push(host.slice(dot + 1));
  return domains;
}

export function hostKind(urlOrHost: string): HostKind {
  const url = parseAddress(urlOrHost);
  if (!url) return 'ordinary';
  const host = hostOfUrl(url);
  if (isAddressLiteral(host)) return LOCAL_RANGES.has(ipaddr().parse(host).range()) ? 'local' : 'bare-ip';
  if (LOCAL_NAME.test(host)) return 'local';
  if (host.endsWith('.onion')) return 'onion';
  for (const domain of enclosingDomains(host)) {
    const kind = HOOK_PATHS.get(domain)?.test(url.pathname) ? 'chat-hook' : SERVICE_KINDS.get(domain);
    if (kind) return kind;
  }
  return 'ordinary';
}

/** Whether the host, as `hostOf` gives it, belongs to one of the services that have a kind. */
export function isListedService(host: string): boolean {
  return enclosingDomains(host).some((domain) => SERVICE_KINDS.has(domain));
}

/** The registrable domain: what one owner holds, so `a.github.io` and `b.github.io` are two sites. */
export function siteOf(urlOrHost: string): string | null {
  const host = hostOf(urlOrHost);
  if (host === null) return null;
  const domains = enclosingDomains(host);
  const service = domains.findIndex((domain) => LETS_SUBDOMAINS.has(SERVICE_KINDS.get(domain)));
  const rented = domains[service - 1] ?? '';
  const registered = tldts().getDomain(host, SUFFIX_OPTIONS);
  return rented.length > (registered?.length ?? 0) ? rented : registered;
}

/** Whether unrelated people answer under this name: true of `github.com` and `vercel.app`, not of `mine.vercel.app`. */
export function isSharedHost(urlOrHost: string): boolean {
  const host = hostOf(urlOrHost)?.replace(/^www\.(?=.*\.)/, '');
  if (host === undefined || isAddressLiteral(host)) return false;
  if (SHARED.has(host) || tldts().getPublicSuffix(host, SUFFIX_OPTIONS) === host) return true;
  const service = enclosingDomains(host).find((domain) => SHARED.has(domain));
  return service !== undefined && !LETS_SUBDOMAINS.has(SERVICE_KINDS.get(service));
}
