import { Resolver as NameServers } from 'node:dns/promises';
import { Agent } from 'node:http';
import { Agent as SecureAgent } from 'node:https';
import { connect, isIP, type Socket } from 'node:net';
import { connect as secure } from 'node:tls';
import { hostOfUrl } from '../text/hosts.js';
import { portOf, type Resolver } from './guard.js';

/** How a guarded request finds and reaches a host. */
export interface Network {
  readonly resolve: Resolver;
  /** To one of these addresses, with no look-up. */
  readonly connect: (addresses: readonly string[], port: number) => Socket;
}

export const SYSTEM_NETWORK: Network = {
  // The system's own look-up cannot be cancelled, and one that hangs holds up even `process.exit`.
  async resolve(name, signal) {
    signal.throwIfAborted();
    const servers = new NameServers({ timeout: 1000, tries: 2 });
    signal.addEventListener('abort', () => servers.cancel(), { once: true });
    const answers = await Promise.allSettled([servers.resolve4(name), servers.resolve6(name)]);
    const addresses = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    if (addresses.length > 0) return addresses;
    const unknown = answers.some((answer) => answer.status === 'rejected' && answer.reason.code === 'ENOTFOUND');
    throw Object.assign(new Error('no address'), { code: unknown ? 'ENOTFOUND' : 'EAI_AGAIN' });
  },
  connect(addresses, port) {
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    // Given a name, Node tries each address that `lookup` returns.
    return connect({
      host: 'checked.invalid',
      port,
      autoSelectFamily: true,
      lookup: (_name, _options, done) => setImmediate(done, null, found),
    });
  },
};

/** Connects to these addresses and no other. The certificate is still checked against the URL's host. */
export function pinnedAgent(url: URL, addresses: readonly string[], network: Network): Agent {
  const open = () => network.connect(addresses, portOf(url));
  if (url.protocol === 'http:') return Object.assign(new Agent(), { createConnection: open });
  const host = hostOfUrl(url);
  const createConnection = () => secure({ socket: open(), host, servername: isIP(host) ? undefined : host });
  return Object.assign(new SecureAgent(), { createConnection });
}
