import { feedChange } from '../../../core/audit/changes.js';
import { INTELLIGENCE } from '../../runtime/tokens.js';
import { Feeds } from '../../services/feeds/feeds.js';
import { FEED_OUTCOMES, UpdateFeed } from '../../services/feeds/update-feed.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import { BOOLEAN, INTEGER, listOf, record, TEXT, TEXT_OR_NULL, TEXTS, WHOLE_PAGE } from '../schemas/common.js';
import { INTEL_REVISION } from '../schemas/intelligence.js';

const COUNT = { type: ['integer', 'null'] } as const;
const FEED = {
  name: TEXT,
  host: TEXT,
  format: TEXT,
  every: TEXT,
  stale: BOOLEAN,
  updating: BOOLEAN,
  updated_at: TEXT_OR_NULL,
  attempted_at: TEXT_OR_NULL,
  due_at: TEXT,
  bytes: COUNT,
  entries: COUNT,
  left_out: COUNT,
  error: TEXT_OR_NULL,
} as const;

export const FEED_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/intelligence',
    summary: 'The revision of the intelligence, and the age of each of its sources',
    permission: 'scan:read',
    response: INTEL_REVISION,
    handle: ({ resolve }) => resolve(INTELLIGENCE).revision(),
  }),
  route({
    method: 'GET',
    path: '/feeds',
    summary: 'List the configured feeds by name, each with its age, size and last error',
    permission: 'signature:manage',
    query: { type: 'object', properties: WHOLE_PAGE },
    response: listOf(record(FEED)),
    handle: async (request) => paged(request, await request.resolve(Feeds).list(request.query)),
  }),
  route({
    method: 'POST',
    path: '/feeds/:feed_name/update',
    summary: 'Update a feed now, match the stored scans, and wait for the result',
    permission: 'signature:manage',
    action: 'feed.update',
    response: record({
      ...FEED,
      outcome: { type: 'string', enum: FEED_OUTCOMES },
      detail: TEXT_OR_NULL,
      signatures_added: INTEGER,
      verdicts_changed: INTEGER,
      errors: TEXTS,
    }),
    async handle({ param, resolve, audit }) {
      const feed = resolve(Feeds).named(param('feed_name')) ?? notFound('feed', param('feed_name'));
      const update = await resolve(UpdateFeed).now(feed);
      audit(feedChange(update));
      return update;
    },
  }),
];
