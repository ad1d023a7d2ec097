import { setMaxListeners } from 'node:events';
import { unescape as percentDecoded } from 'node:querystring';
import fetch, { FetchError, isRedirect, type Response } from 'node-fetch';
import type { HttpRequest, HttpResponse } from '../http-client.js';
import { VERSION } from '../version.js';
import { type ProxySettings, proxyAgent, proxyFor } from './proxy.js';

/** One request of a chain of redirects. */
interface Hop extends Pick<HttpRequest, 'method' | 'headers' | 'body'> {
  readonly url: URL;
}

const KEEPS_METHOD = [307, 308];

const CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  ERR_STREAM_PREMATURE_CLOSE: 'the connection was cut',
  ENOTFOUND: 'the name was not found',
  EAI_AGAIN: 'the name could not be looked up',
  ERR_INVALID_CHAR: 'a header is not valid',
  ERR_INVALID_HTTP_TOKEN: 'a header is not valid',
  Z_DATA_ERROR: 'the compressed response is damaged',
};

function webAddress(written: string, base?: URL): URL | undefined {
  const url = URL.parse(written, base?.href);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** node-fetch refuses an address with a user name or a password. */
function withBasicCredentials(hop: Hop): Hop {
  const { username, password } = hop.url;
  if (username === '' && password === '') return hop;
  const credentials = Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64');
  return {
    ...hop,
    url: Object.assign(new URL(hop.url), { username: '', password: '' }),
    headers: { ...hop.headers, authorization: `Basic ${credentials}` },
  };
}

function redirected(hop: Hop, status: number, location: string): Hop {
  const url = webAddress(location, hop.url);
  if (!url) throw new Error('it redirects to something that is not an HTTP or HTTPS address');
  return withBasicCredentials({
    ...(KEEPS_METHOD.includes(status) && hop),
    url,
    headers: url.origin === hop.url.origin ? hop.headers : {},
  });
}

async function send({ url, headers, ...hop }: Hop, proxy: URL | undefined, signal: AbortSignal): Promise<Response> {
  const agent = proxy && (await proxyAgent(url, proxy, signal));
  const named = Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const all = { 'user-agent': `svc/${VERSION}`, 'accept-encoding': 'gzip, br', ...Object.fromEntries(named) };
  return fetch(url, { ...hop, headers: all, agent, signal, redirect: 'manual' });
}

async function bodyOf({ body }: Response, maxBytes: number): Promise<Uint8Array> {
  if (maxBytes === 0 || body === null) return new Uint8Array();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`the response is larger than ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The messages of node-fetch and of Node quote the whole address or a header, so only their codes are used. */
function causeOf(error: NodeJS.ErrnoException): string {
  if (error.code) return CAUSES[error.code] ?? error.code;
  return error instanceof FetchError ? 'the connection failed' : error.message;
}

/** Follows redirects itself, so that each hop gets its own proxy, headers and checks. */
export async function exchange(request: HttpRequest, proxies: ProxySettings): Promise<HttpResponse> {
  const { method, headers, body, timeout, maxBytes, maxRedirects, signal } = request;
  const url = webAddress(request.url);
  if (!url) throw new Error('The address is not an HTTP or HTTPS address');
  let hop = withBasicCredentials({ url, method, headers, body });
  let proxy: URL | undefined;

  const ending = new AbortController();
  // Every hop listens, and Node would warn of a leak in a long chain.
  setMaxListeners(0, ending.signal);
  const timer = setTimeout(() => ending.abort(`it took longer than ${timeout} s`), timeout * 1000);
  const cancel = () => ending.abort('it was cancelled');
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    for (let followed = 0; ; followed++) {
      proxy = proxyFor(hop.url, proxies);
      const response = await send(hop, proxy, ending.signal);
      const { status } = response;
      const location = isRedirect(status) ? response.headers.get('location') : null;
      if (maxRedirects === undefined || location === null) {
        const bytes = await bodyOf(response, maxBytes);
        return { url: hop.url.href, status, headers: Object.fromEntries(response.headers), body: bytes };
      }
      if (followed >= maxRedirects) throw new Error(`it redirects more than ${maxRedirects} times`);
      hop = redirected(hop, status, location);
    }
  } catch (error) {
    const cause = ending.signal.aborted ? ending.signal.reason : causeOf(error as Error);
    throw new Error(`The request to ${hop.url.host}${proxy ? ` through ${proxy.host}` : ''} failed: ${cause}`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    // Closes every connection whose body was not read to its end.
    ending.abort();
  }
}
