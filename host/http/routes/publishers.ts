import { STORE } from '../../runtime/tokens.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import { BOOLEAN, listOf, NAME, record, TEXT, WHOLE_PAGE } from '../schemas/common.js';

const PUBLISHER = record({
  id: TEXT,
  handle: TEXT,
  enabled: BOOLEAN,
  campaigns: listOf(record({ id: TEXT, name: TEXT })),
});

export const PUBLISHER_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/publishers',
    summary: 'List the authors that campaigns name, and whether their skills are flagged',
    permission: 'campaign:manage',
    query: {
      type: 'object',
      properties: {
        campaign_id: TEXT,
        search: { ...NAME, description: 'A part of the handle, in any letter case' },
        ...WHOLE_PAGE,
      },
    },
    response: listOf(PUBLISHER),
    handle: async (request) => paged(request, await request.resolve(STORE).publishers.list(request.query)),
  }),
  route({
    method: 'PUT',
    path: '/publishers/:handle',
    summary: "Switch on or off the flagging of an author's skills, in every campaign",
    permission: 'campaign:manage',
    action: 'publisher.update',
    body: { type: 'object', required: ['enabled'], properties: { enabled: BOOLEAN } },
    response: PUBLISHER,
    async handle({ param, body: { enabled }, resolve, audit }) {
      const handle = param('handle');
      const before = (await resolve(STORE).publishers.switch(handle, enabled)) ?? notFound('publisher', handle);
      audit({ name: before.handle, old: { enabled: before.enabled }, new: { enabled } });
      return { ...before, enabled };
    },
  }),
];
