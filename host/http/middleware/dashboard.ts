import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import type { Middleware } from 'koa';
import { HttpError } from '../http-error.js';

/** No part of a request becomes part of a file's path. */
const FILES = new Map([
  ['/', 'index.html'],
  ['/dashboard.js', 'dashboard.js'],
  ['/dashboard.css', 'dashboard.css'],
  ['/icon.svg', 'icon.svg'],
]);

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // The browser then refuses to parse any string as markup.
  "require-trusted-types-for 'script'",
].join('; ');

/** Serves the dashboard's files. They hold no data, so they need no key. */
export function dashboard(): Middleware {
  const folder = join(dirname(createRequire(import.meta.url).resolve('svc-scanner/package.json')), 'dist/dashboard');
  return async (context, next) => {
    const name = FILES.get(context.path);
    if (!name) return next();
    if (context.method !== 'GET' && context.method !== 'HEAD') {
      throw new HttpError(405, `This route takes HEAD, GET, not ${context.method}`, { Allow: 'HEAD, GET' });
    }
    const content = await readFile(join(folder, name));
    context.state.route = 'dashboard';
    context.set({
      'Content-Security-Policy': POLICY,
      'Referrer-Policy': 'no-referrer',
      // Kept, but checked on each visit, so that an upgraded server never meets an old page.
      'Cache-Control': 'no-cache',
    });
    context.etag = createHash('sha256').update(content).digest('base64url');
    context.type = extname(name);
    context.body = content;
    if (context.fresh) context.status = 304;
  };
}
