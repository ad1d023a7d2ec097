import type { Middleware } from 'koa';
import { HttpError } from '../http-error.js';
import { API_PREFIX } from '../route.js';

const WINDOW_MS = 60_000;

/** Admits `limit` requests from one address in any minute. Refused ones do not count. */
export class SlidingWindow {
  /** In the order of each address's latest request, so the idle ones come first. */
  readonly #times = new Map<string, number[]>();

  constructor(private readonly limit: number) {}

  /** 0 when the request is admitted, otherwise the seconds to wait. */
  take(address: string, now: number): number {
    for (const [idle, times] of this.#times) {
      if ((times.at(-1) ?? 0) > now - WINDOW_MS) break;
      this.#times.delete(idle);
    }
    const times = this.#times.get(address) ?? [];
    while ((times[0] ?? now) <= now - WINDOW_MS) times.shift();
    if (times.length >= this.limit) return Math.ceil(((times[0] ?? now) + WINDOW_MS - now) / 1000);
    times.push(now);
    this.#times.delete(address);
    this.#times.set(address, times);
    return 0;
  }
}

export function rateLimit(limit: number): Middleware {
  const window = new SlidingWindow(limit);
  return (context, next) => {
    const counted =
      limit > 0 && context.path.startsWith('/api') && context.path.replace(/\/$/, '') !== `${API_PREFIX}/health`;
    const wait = counted ? window.take(context.ip, performance.now()) : 0;
    if (wait === 0) return next();
    throw new HttpError(429, `Rate limit exceeded: ${limit} requests a minute`, { 'Retry-After': String(wait) });
  };
}
