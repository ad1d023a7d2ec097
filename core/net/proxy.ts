import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { portOf } from './guard.js';

export interface ProxySettings {
  /** The proxy for HTTP addresses. Empty for none. */
  readonly http: string;
  readonly https: string;
  /** Names with their subdomains, addresses and ranges, each with an optional port; or `*`. */
  readonly bypass: readonly string[];
}

/** A proxy's loopback is not ours. */
const LOOPBACK = ['localhost', '127.0.0.0/8', '::1'];
const WITH_PORT = /^(\[.*\]|[^:]*):(\d+)$/;

const unbracketed = (host: string) => host.replace(/^\[|\]$/g, '');

function inRange(address: string, range: string): boolean {
  const [network = '', bits] = range.split('/');
  const version = isIP(address);
  const width = version === 6 ? 128 : 32;
  const prefix = Number(bits ?? width);
  if (isIP(network) !== version || !Number.isInteger(prefix) || prefix < 0 || prefix > width) return false;
  const family = version === 6 ? 'ipv6' : 'ipv4';
  const ranges = new BlockList();
  ranges.addSubnet(network, prefix, family);
  return ranges.check(address, family);
}

function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const [, written = entry, port] = WITH_PORT.exec(entry) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  const host = unbracketed(url.hostname);
  if (isIP(host)) return inRange(host, unbracketed(written));
  return `.${host}`.endsWith(`.${written.toLowerCase().replace(/^\*?\./, '')}`);
}

/** Undefined when the address is reached directly. */
export function proxyFor(url: URL, settings: ProxySettings): URL | undefined {
  const scheme = url.protocol === 'https:' ? 'https' : 'http';
  const written = settings[scheme];
  if (written === '' || [...LOOPBACK, ...settings.bypass].some((entry) => covers(entry, url))) return undefined;
  const proxy = URL.parse(written.includes('://') ? written : `http://${written}`);
  if (proxy?.protocol === 'http:' || proxy?.protocol === 'https:') return proxy;
  throw new Error(`proxy.${scheme} (${scheme.toUpperCase()}_PROXY) is not an HTTP or HTTPS address`);
}

/** The signal also ends a connection on which the proxy never answers. */
export async function proxyAgent(url: URL, proxy: URL, signal: AbortSignal): Promise<Agent> {
  if (url.protocol === 'https:') return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { signal });
  return new (await import('http-proxy-agent')).HttpProxyAgent(proxy, { signal });
}

/** A tunnel to the address that was checked. Given the name, the proxy would look it up again. */
export async function pinnedProxyAgent(address: string, proxy: URL, signal: AbortSignal): Promise<Agent> {
  const agent = new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { signal });
  const tunnel = agent.connect.bind(agent);
  agent.connect = (request, options) => tunnel(request, { ...options, host: address });
  return agent;
}
