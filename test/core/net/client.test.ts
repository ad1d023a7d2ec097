import { once } from 'node:events';
import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { loadSettings } from '../../../config/load.js';
import { createHttpClient } from '../../../core/net/client.js';
import { SYSTEM_NETWORK } from '../../../core/net/network.js';
import { proxyFor } from '../../../core/net/proxy.js';
import { receiver } from '../../support/receiver.js';

const DIRECT = { http: '', https: '', bypass: [] };
const get = (url, fields = {}, proxy = {}) =>
  createHttpClient({ ...DIRECT, ...proxy }, { allowHosts: ['127.0.0.1'] }).request({
    url,
    trusted: true,
    timeout: 20,
    maxBytes: 1000,
    ...fields,
  });
const redirect = (response, location, status = 302) => response.writeHead(status, { location }).end();
const fastBrotli = (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } });

function drip(response, chunk) {
  const timer = setInterval(() => response.write(chunk), 10);
  response.on('close', () => clearInterval(timer));
}

describe('limits', () => {
  it.each([
    ['says nothing', () => {}],
    ['drips', (response) => drip(response, '.')],
  ])('gives up on a server that %s, and names only its host', async (_, answer) => {
    const { url } = await receiver(answer);
    await expect(get(`${url}/token`, { timeout: 0.4 })).rejects.toThrow(
      /^The request to 127\.0\.0\.1:\d+ failed: it took longer than 0\.4 s$/,
    );
  });

  it('hangs up on a body that never ends', async () => {
    const closed = vi.fn();
    const { url } = await receiver((response) => drip(response.on('close', closed), 'x'.repeat(600)));
    await expect(get(url)).rejects.toThrow('larger than 1000 bytes');
    expect((await get(url, { maxBytes: 0 })).status).toBe(200);
    await vi.waitFor(() => expect(closed).toHaveBeenCalledTimes(2), 10_000);
  });

  it.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', fastBrotli],
  ])('counts %s bytes once decompressed', async (coding, compress) => {
    const { url } = await receiver((response, request) =>
      response.writeHead(200, { 'content-encoding': coding }).end(compress(Buffer.alloc(Number(request.url.slice(1))))),
    );
    expect((await get(`${url}/100000`, { maxBytes: 100_000 })).body).toHaveLength(100_000);
    await expect(get(`${url}/30000000`, { maxBytes: 100_000 })).rejects.toThrow('larger than 100000 bytes');
  });

  it.each([
    ['garbage', 'not HTTP\r\n\r\n'],
    ['half a body', 'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc'],
    ['half a chunk', 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n9\r\nabc'],
    ['damaged gzip', 'HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 3\r\n\r\nabc'],
  ])('fails on %s', async (_, bytes) => {
    const { url } = await receiver((response) => response.socket.end(bytes));
    await expect(get(`${url}/token`)).rejects.toThrow(/^The request to [\d.:]+ failed: (?!.*(token|took longer))/);
  });

  it('stops at a signal', async () => {
    const stop = new AbortController();
    const { url } = await receiver(() => stop.abort());
    await expect(get(url, { signal: stop.signal })).rejects.toThrow('cancelled');
  });
});

it('connects to a given address with no look-up', async () => {
  const { server } = await receiver();
  const socket = SYSTEM_NETWORK.connect(['127.0.0.1'], server.address().port);
  await once(socket, 'connect');
  expect(socket.remoteAddress).toBe('127.0.0.1');
  socket.destroy();
});

describe('redirects', () => {
  it('follows none unless asked, and ends a loop', async () => {
    const { url, requests } = await receiver((response) => redirect(response, '/again'));
    expect((await get(url)).status).toBe(302);
    await expect(get(url, { maxRedirects: 3 })).rejects.toThrow('redirects more than 3 times');
    expect(requests).toHaveLength(1 + 4);
  });

  it('keeps headers and credentials to their origin, and a body to 307 and 308', async () => {
    const other = await receiver();
    const own = await receiver((response, _, index) =>
      index === 0 ? redirect(response, '/next', 307) : redirect(response, other.url),
    );
    const fields = { method: 'POST', body: 'b', headers: { 'Auth-Key': 'k' }, maxRedirects: 2 };
    expect((await get(own.url.replace('//', '//me:p%40ss@'), fields)).url).toBe(`${other.url}/`);
    expect(
      [...own.requests, ...other.requests].map((r) => [
        r.method,
        r.body,
        r.headers['auth-key'],
        r.headers.authorization,
      ]),
    ).toEqual([
      ['POST', 'b', 'k', `Basic ${btoa('me:p@ss')}`],
      ['POST', 'b', 'k', `Basic ${btoa('me:p@ss')}`],
      ['GET', '', undefined, undefined],
    ]);
  });

  it('takes only HTTP and HTTPS', async () => {
    const { url } = await receiver((response) => redirect(response, 'data:,x'));
    for (const address of [url, 'data:,x']) {
      await expect(get(address, { maxRedirects: 1 })).rejects.toThrow('not an HTTP or HTTPS address');
    }
  });
});

describe('proxy', () => {
  it('carries HTTP, with its credentials', async () => {
    const { url, requests } = await receiver();
    await get('http://feed.test/a?b', {}, { http: url.replace('http://', 'me:pw@') });
    expect(requests).toMatchObject([
      { url: 'http://feed.test/a?b', headers: { 'proxy-authorization': `Basic ${btoa('me:pw')}` } },
    ]);
  });

  it('is asked for a tunnel for HTTPS, and dropped when it never answers', async () => {
    const { url, server } = await receiver();
    const stop = new AbortController();
    const failure = get('https://feed.test/a', { signal: stop.signal }, { https: url }).catch(String);
    const [request, socket] = await once(server, 'connect');
    expect(request.url).toBe('feed.test:443');
    stop.abort();
    await once(socket.resume(), 'end');
    socket.destroy();
    expect(await failure).toMatch(/feed\.test through 127/);
  });

  it.each([
    ['http://a.feed.test', '.feed.test', true],
    ['http://feed.test', 'FEED.test', true],
    ['http://myfeed.test', 'feed.test', false],
    ['http://feed.test', 'feed.test:80', true],
    ['http://feed.test:81', 'feed.test:80', false],
    ['http://192.0.2.7', '192.0.2.0/24', true],
    ['http://192.0.2.7', '2.7', false],
    ['http://[2001:db8::1]:81', '[2001:db8::1]:81', true],
    ['http://feed.test', '*', true],
    ['http://localhost', 'feed.test', true],
    ['http://[::1]', 'feed.test', true],
  ])('for %s with NO_PROXY=%s is bypassed: %s', (url, entry, bypassed) => {
    expect(proxyFor(new URL(url), { ...DIRECT, http: 'proxy.test', bypass: [entry] }) === undefined).toBe(bypassed);
  });

  it('comes from the common variables, beneath our own', async () => {
    const env = { HOME: '/nonexistent', http_proxy: 'a', HTTPS_PROXY: 'b', NO_PROXY: 'c, d', SVC_PROXY_HTTP: 'e' };
    const { settings } = await loadSettings({ targets: [], env });
    expect(settings.proxy).toEqual({ http: 'e', https: 'b', bypass: ['c', 'd'] });
  });

  it('is refused by name, without its password, when it is not HTTP', () => {
    expect(() => proxyFor(new URL('https://feed.test'), { ...DIRECT, https: 'socks5://me:pw@proxy.test' })).toThrow(
      /^proxy\.https \(HTTPS_PROXY\) is not an HTTP or HTTPS address$/,
    );
  });
});
