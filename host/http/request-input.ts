import { Ajv, type SchemaObject } from 'ajv';
import type { Context } from 'koa';
import { SECTIONS } from '../../config/schema.js';
import { AJV_OPTIONS } from '../../core/schema/compile.js';
import { describeFault } from '../../core/schema/fault.js';
import { decodeBytes } from '../../core/text/decode-bytes.js';
import { HttpError } from './http-error.js';
import type { Route, RouteRequest } from './route.js';

const bodies = new Ajv({ ...AJV_OPTIONS, useDefaults: true });
/** Everything in a query is text. */
const queries = new Ajv({ ...AJV_OPTIONS, useDefaults: true, coerceTypes: 'array' });

function checked(ajv: Ajv, schema: object, value: unknown, whole: string): unknown {
  const validate = ajv.compile(schema as SchemaObject);
  // Ajv coerces "Infinity" to a number past every bound, and refuses it only when it meets it as a number.
  if (!validate(value) || (ajv === queries && !validate(value)))
    throw new HttpError(422, describeFault(validate.errors, whole));
  return value;
}

async function readBody({ req, request }: Context, limit: number): Promise<Uint8Array> {
  const tooLarge = () =>
    new HttpError(413, `The body is past the limit of ${limit} bytes (${SECTIONS.api.max_body_size.env})`);
  if (request.length > limit) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of req.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > limit) break;
      chunks.push(chunk);
    }
  } catch {
    throw new HttpError(400, 'The body was cut off');
  }
  if (size > limit) throw tooLarge();
  return Buffer.concat(chunks);
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeBytes(bytes));
  } catch (error) {
    // The parser's own message quotes the body, which may hold a secret.
    const position = /at position \d+/.exec(String(error))?.[0];
    throw new HttpError(
      422,
      bytes.length === 0
        ? 'The body is empty, and must be JSON'
        : `The body is not valid JSON${position ? ` ${position}` : ''}`,
    );
  }
}

/** The query and the body, checked against the route's schemas and with their defaults filled in. */
export async function readInput(
  route: Route,
  context: Context,
  limit: number,
): Promise<Pick<RouteRequest, 'query' | 'body' | 'bytes'>> {
  const query = route.query ? checked(queries, route.query, { ...context.query }, 'The query') : {};
  const bytes = route.body || route.upload ? await readBody(context, limit) : new Uint8Array();
  return { query, bytes, body: route.body && checked(bodies, route.body, parseJson(bytes), 'The body') };
}
