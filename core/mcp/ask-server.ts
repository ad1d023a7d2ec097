import type { StandardSchemaV1, Transport } from '@modelcontextprotocol/client';
import { isFields } from '../fields.js';
import type { ProxySettings } from '../net/proxy.js';
import type { ServerLaunch } from '../setup/component.js';
import { VERSION } from '../version.js';
import { Allowance } from './allowance.js';
import { guardedFetch } from './guarded-fetch.js';
import { ProcessTransport } from './process-transport.js';
import * as sdk from './sdk.js';
import type { ToolList } from './tool-list.js';

export interface Asking {
  /** Seconds for one server, from its start to its last page. */
  readonly timeout: number;
  readonly proxy: ProxySettings;
}

const MOST_BYTES = 4 * 2 ** 20;
const MOST_PAGES = 100;
/** What a server answers to the other HTTP transport's first request. */
const WRONG_TRANSPORT = [400, 404, 405];

/** The SDK's own schema drops the fields that it does not know, and an agent may show those to its model. */
const AS_SENT: StandardSchemaV1<unknown> = {
  '~standard': { version: 1, vendor: 'svc', validate: (value) => ({ value }) },
};

/** `legacy` opens with `initialize`. `auto` asks first whether the server speaks 2026-07-28 or later. */
type Way = readonly [transport: () => Transport, mode: 'legacy' | 'auto'];

function waysTo(launch: ServerLaunch, proxy: ProxySettings, allowance: Allowance): [Way, Way] {
  if (launch.transport === 'stdio') {
    const program = { ...launch, args: [...launch.args], env: { ...sdk.getDefaultEnvironment(), ...launch.env } };
    // Windows has no process groups, and its `npx` is a script that only the SDK's transport can start.
    const start = () =>
      process.platform === 'win32'
        ? new sdk.StdioClientTransport({ ...program, stderr: 'ignore', maxBufferSize: MOST_BYTES })
        : new ProcessTransport(program, allowance);
    // An older server may end, or fall silent, at any other first request.
    return [
      [start, 'legacy'],
      [start, 'auto'],
    ];
  }
  const url = URL.parse(launch.url);
  if (!url) throw new Error('its address is not a URL');
  const options = { fetch: guardedFetch(proxy, allowance), requestInit: { headers: launch.headers } };
  const http: Way = [() => new sdk.StreamableHTTPClientTransport(url, options), 'auto'];
  const sse: Way = [() => new sdk.SSEClientTransport(url, options), 'legacy'];
  return launch.transport === 'http' ? [http, sse] : [sse, http];
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof sdk.SdkHttpError) return error.status;
  return error instanceof sdk.SseError ? error.code : undefined;
}

async function pagesOf(client: sdk.Client, timeout: number): Promise<unknown[]> {
  const pages: unknown[][] = [];
  let cursor: unknown;
  do {
    if (pages.length === MOST_PAGES) throw new Error(`its list has more than ${MOST_PAGES} pages`);
    const params = pages.length > 0 ? { cursor } : {};
    const page = await client.request({ method: 'tools/list', params }, AS_SENT, { timeout });
    if (!isFields(page) || !Array.isArray(page.tools)) throw new Error('its answer is no list of tools');
    pages.push(page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return pages.flat();
}

async function askBy([open, mode]: Way, allowance: Allowance): Promise<ToolList> {
  const client = new sdk.Client({ name: 'svc', version: VERSION }, { versionNegotiation: { mode } });
  const transport = open();
  // The allowance runs out first, and names the cause.
  const timeout = (allowance.seconds + 1) * 1000;
  const ask = async () => {
    await client.connect(transport, { timeout });
    const tools = client.getServerCapabilities()?.tools ? await pagesOf(client, timeout) : [];
    return { instructions: client.getInstructions(), tools };
  };
  try {
    const list = await Promise.race([ask(), allowance.ended]);
    if (transport instanceof sdk.StreamableHTTPClientTransport) await transport.terminateSession().catch(() => {});
    return list;
  } finally {
    await transport.close();
  }
}

/** Lists a server's tools and calls none. What it started has ended by then. An error's message may quote the server. */
export async function askServer(launch: ServerLaunch, { timeout, proxy }: Asking): Promise<ToolList> {
  const allowance = new Allowance(timeout, MOST_BYTES);
  try {
    const [first, second] = waysTo(launch, proxy, allowance);
    return await askBy(first, allowance).catch((error: unknown) => {
      const mayHelp =
        launch.transport === 'stdio'
          ? error instanceof sdk.ProtocolError
          : WRONG_TRANSPORT.includes(statusOf(error) ?? 0);
      if (!mayHelp) throw error;
      return askBy(second, allowance).catch(() => Promise.reject(error));
    });
  } catch (error) {
    allowance.signal.throwIfAborted();
    const status = statusOf(error);
    if (status === 401) throw new Error('it wants a sign-in or another key (status 401)');
    throw status ? new Error(`it answered with status ${status}`) : error;
  } finally {
    allowance.end('it was closed');
  }
}
