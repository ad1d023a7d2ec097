import type { Middleware } from 'koa';

/** Lets pages of one origin call the API. */
export function cors(origin: string): Middleware {
  return (context, next) => {
    context.vary('Origin');
    if (origin === '' || context.get('Origin') !== origin) return next();
    context.set({
      'Access-Control-Allow-Origin': origin,
      'Access-Control-Expose-Headers': 'X-Request-ID, X-Total-Count, Retry-After',
    });
    if (context.method !== 'OPTIONS') return next();
    context.set({
      'Access-Control-Allow-Methods': 'GET, POST, PUT, DELETE',
      'Access-Control-Allow-Headers': 'Content-Type, X-API-Key, X-Request-ID',
      'Access-Control-Max-Age': '600',
    });
    context.status = 204;
    return undefined;
  };
}
