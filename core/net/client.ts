import type { HttpClient } from '../http-client.js';
import type { Guard } from './exchange.js';
import type { ProxySettings } from './proxy.js';

/** Most commands send nothing, so the code that does is loaded with the first request. */
export function createHttpClient(proxy: ProxySettings, guard: Guard = { allowHosts: [] }): HttpClient {
  return { request: async (request) => (await import('./exchange.js')).exchange(request, proxy, guard) };
}
