import { VERSION } from '../../core/version.js';
import { API_PREFIX, type Route } from './route.js';
import { ERROR, TEXT } from './schemas/common.js';

const PARAMETER = /[:*](\w+)/g;

const json = (schema: object) => ({ 'application/json': { schema } });

function operationOf({
  path,
  summary,
  permission,
  basic,
  query,
  body,
  upload,
  status,
  response,
  mediaType = 'application/json',
  errorMediaType = 'application/json',
}: Route) {
  const content = body ? json(body) : upload && Object.fromEntries(upload.map((type) => [type, {}]));
  return {
    summary,
    'x-permission': permission,
    security: permission === 'public' ? [] : [{ apiKey: [] }, ...(basic ? [{ basic: [] }] : [])],
    parameters: [
      ...[...path.matchAll(PARAMETER)].map(([, name]) => ({ name, in: 'path', required: true, schema: TEXT })),
      ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({ name, in: 'query', schema })),
    ],
    requestBody: content && { required: true, content },
    responses: {
      [status ?? 200]: { description: summary, content: response && { [mediaType]: { schema: response } } },
      default: { description: 'An error', content: { [errorMediaType]: { schema: ERROR } } },
    },
  };
}

/** Made from the declarations that validate the requests, so the two cannot drift apart. */
export function openApiDocument(routes: readonly Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = API_PREFIX + route.path.replace(PARAMETER, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'svc', version: VERSION, description: 'Tells whether an AI-agent skill is safe to install.' },
    paths,
    components: {
      securitySchemes: {
        apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
        basic: { type: 'http', scheme: 'basic' },
      },
    },
  };
}
