import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { createHttpClient } from '../../../core/net/client.js';
import { isAllowed, isPublic } from '../../../core/net/guard.js';
import { receiver } from '../../support/receiver.js';

const PUBLIC = '93.184.216.34';

/** Whatever address the guard picks, the connector goes to this test's own server. */
async function guarded({ answer = undefined, addresses = [PUBLIC], proxied = false } = {}) {
  const { url, server, requests } = await receiver(answer);
  const network = {
    resolve: vi.fn(async (name) => (name.startsWith('inner.') ? ['10.0.0.1'] : addresses)),
    connect: vi.fn(() => connect(server.address().port, '127.0.0.1')),
  };
  const proxy = proxied ? url : '';
  const client = createHttpClient({ http: proxy, https: proxy, bypass: [] }, { allowHosts: [], network });
  const get = (address, fields = {}) =>
    client.request({ url: address, timeout: 20, maxBytes: 99, maxRedirects: 3, ...fields });
  return { url, server, requests, network, get };
}

describe('the address guard', () => {
  it.each(
    `127.0.0.1 2130706433 0177.0.0.1 0x7f.1 0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
    255.255.255.255 [::1] [::] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:a00:1::] [2001::1]
    [fe80::1] [fec0::1] [fd00::1] localhost LOCALHOST. a.localhost intranet inner.site.test`.split(/\s+/),
  )('refuses %s', async (host) => {
    const { get, network } = await guarded();
    await expect(get(`http://${host}/`)).rejects.toMatchObject({ kind: 'refused' });
    expect(network.connect).not.toHaveBeenCalled();
  });

  it('judges a mapped or NAT64 address as the one that it carries', () => {
    const same = (ip) => [`::ffff:${ip}`, `64:ff9b::${ip}`].every((form) => isPublic(form) === isPublic(ip));
    fc.assert(fc.property(fc.ipV4(), same));
    expect([PUBLIC, '2606:4700::1'].map(isPublic)).toEqual([true, true]);
  });

  it('connects to what its one look-up gave', async () => {
    const { get, network, requests } = await guarded();
    expect((await get('http://site.test:81/')).status).toBe(200);
    expect(network.resolve).toHaveBeenCalledTimes(1);
    expect(network.connect.mock.calls).toEqual([[[PUBLIC], 81]]);
    expect(requests[0].headers.host).toBe('site.test:81');
  });

  it('names the host in the TLS greeting', async () => {
    const { get, server } = await guarded();
    const greeting = once(server, 'clientError');
    const failed = expect(get('https://site.test/')).rejects.toThrow('site.test');
    const [error, socket] = await greeting;
    socket.destroy();
    expect(error.rawPacket.includes('site.test')).toBe(true);
    await failed;
  });

  it('refuses a name with one private address among public ones', async () => {
    const { get } = await guarded({ addresses: [PUBLIC, '::1'] });
    await expect(get('http://site.test/')).rejects.toMatchObject({ kind: 'refused' });
  });

  it('checks every hop, and trusts only the configured origin', async () => {
    const answer = (response) => response.writeHead(302, { location: 'http://inner.site.test/' }).end();
    const { get, url, network } = await guarded({ answer });
    await expect(get('http://site.test/')).rejects.toMatchObject({ kind: 'refused' });
    await expect(get(url, { trusted: true })).rejects.toMatchObject({ kind: 'refused' });
    expect(network.connect).toHaveBeenCalledTimes(1);
  });

  it('gives a proxy the checked address, never the name', async () => {
    const { get, server } = await guarded({ proxied: true });
    const tunnels = [];
    server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () => socket.end('HTTP/1.1 204 No Content\r\n\r\n'));
    });
    expect((await get('http://site.test/')).status).toBe(204);
    await expect(get('https://inner.site.test/')).rejects.toMatchObject({ kind: 'refused' });
    expect(tunnels).toEqual([`${PUBLIC}:80`]);
  });

  it('cancels a look-up that hangs', async () => {
    const { get, network } = await guarded();
    network.resolve.mockImplementation((_, signal) => once(signal, 'abort').then(() => []));
    await expect(get('http://site.test/', { timeout: 0.1 })).rejects.toMatchObject({ kind: 'unanswered' });
  });

  it.each([
    ['127.0.0.1', 'http://127.0.0.1:81', true],
    ['127.0.0.1:81', 'http://127.0.0.1:82', false],
    ['Wiki.lan:80', 'http://wiki.lan', true],
    ['wiki.lan:80', 'https://wiki.lan', false],
    ['wiki.lan', 'http://a.wiki.lan', false],
    ['::1', 'http://[::1]:81', true],
    ['[::1]:81', 'http://[::1]:82', false],
  ])('exception %s for %s: %s', (entry, url, allowed) => {
    expect(isAllowed(new URL(url), [entry])).toBe(allowed);
  });
});
