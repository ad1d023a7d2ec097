import type { Context } from 'koa';
import type { Settings } from '../../config/schema.js';

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** A web page can reach a server on loopback, directly or by pointing its own name there. These headers give it away. */
export function isForeign(context: Context, { host, cors_origin }: Settings['api']): boolean {
  if (!isLoopback(host)) return false;
  const [named, origin] = [context.get('Host'), context.get('Origin')];
  const sameOrigin = origin === '' || origin === `http://${named}` || origin === cors_origin;
  return !(sameOrigin && isLoopback(named.replace(/:\d+$/, '')));
}
