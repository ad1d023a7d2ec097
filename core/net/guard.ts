import { BlockList, isIP } from 'node:net';
import { ipaddr } from '../lazy-libraries.js';
import { hostKind, hostOfUrl, parseAddress } from '../text/hosts.js';

/** Every address of a name. It gives up when the signal is aborted. */
export type Resolver = (name: string, signal: AbortSignal) => Promise<string[]>;

export class Refusal extends Error {}

/** Outside 2000::/3 nothing is public, though the library calls some of it unicast. */
const GLOBAL_IPV6 = new BlockList();
GLOBAL_IPV6.addSubnet('2000::', 3, 'ipv6');

/** Azure serves its platform's metadata at a public address. */
const AZURE_WIRE_SERVER = '168.63.129.16';
const NAT64_PREFIX = '64:ff9b:0:0:0:0:';

/** 6to4 and Teredo are refused whole. NAT64 is judged by the address it carries, since some networks reach all IPv4 so. */
export function isPublic(address: string): boolean {
  if (!isIP(address)) return false;
  const parsed = ipaddr().process(address);
  if (parsed.toNormalizedString().startsWith(NAT64_PREFIX)) return isPublic(parsed.toByteArray().slice(12).join('.'));
  if (parsed.range() !== 'unicast') return false;
  return parsed.kind() === 'ipv4' ? parsed.toString() !== AZURE_WIRE_SERVER : GLOBAL_IPV6.check(address, 'ipv6');
}

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/** An entry is a host or `host:port`, and covers no subdomain. */
export function isAllowed(url: URL, entries: readonly string[]): boolean {
  return entries.some((entry) => {
    const allowed = parseAddress(entry);
    if (!allowed || hostOfUrl(allowed) !== hostOfUrl(url)) return false;
    const port = isIP(entry) ? undefined : /:(\d+)\/?$/.exec(entry)?.[1];
    return port === undefined || Number(port) === portOf(url);
  });
}

/** The addresses that may be connected to, from the one look-up that is made. Throws a `Refusal` if any is not public. */
export async function checkedAddresses(url: URL, resolve: Resolver, signal: AbortSignal): Promise<string[]> {
  const host = hostOfUrl(url);
  if (!isIP(host) && ['local', 'onion'].includes(hostKind(url.href))) throw new Refusal('it is not a public name');
  const addresses = isIP(host) ? [host] : await resolve(host, signal);
  if (!addresses.every(isPublic)) throw new Refusal('it is not a public address');
  return addresses;
}
