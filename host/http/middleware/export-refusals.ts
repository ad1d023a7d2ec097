import { Readable } from 'node:stream';
import type { Middleware } from 'koa';
import type { Host } from '../../runtime/host.js';
import { Export } from '../../services/export.js';
import { API_PREFIX } from '../route.js';

const MOUNTED = new RegExp(`^${API_PREFIX}/export/([^/]+)`);

/** Lets an exporter restate the errors on its paths, whichever part of the server refused the request. */
export function exportRefusals(host: Host): Middleware {
  return async (context, next) => {
    await next();
    const id = MOUNTED.exec(context.state.shownPath ?? '')?.[1];
    const { detail } = Object(context.body);
    if (id === undefined || typeof detail !== 'string') return;
    // With no such exporter, or a broken one, the error stands as it is.
    const restated = await host
      .resolve(Export)
      .refusal(id, context.status, detail)
      .catch(() => undefined);
    if (!restated) return;
    context.set(restated.headers);
    context.body = Readable.from(restated.chunks, { objectMode: false });
  };
}
