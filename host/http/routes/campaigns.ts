import type { LinkedCampaign } from '../../../core/store/campaigns.js';
import { STORE } from '../../runtime/tokens.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import { INTEGER, listOf, record, TEXT, TEXTS } from '../schemas/common.js';
import { CAMPAIGN_FIELDS, only, WHOLE_PAGE } from '../schemas/intelligence.js';

const LISTED = { id: TEXT, ...CAMPAIGN_FIELDS, name: TEXT, description: TEXT, signature_ids: TEXTS };
const CAMPAIGN = record({ ...LISTED, signature_count: INTEGER });

const counted = (campaign: LinkedCampaign) => ({ ...campaign, signature_count: campaign.signature_ids.length });

export const CAMPAIGN_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/campaigns',
    summary: 'List the active campaigns, or those of another status',
    permission: 'campaign:manage',
    query: { type: 'object', properties: { status: { ...CAMPAIGN_FIELDS.status, default: 'active' }, ...WHOLE_PAGE } },
    response: listOf(record(LISTED)),
    handle: async (request) => paged(request, await request.resolve(STORE).campaigns.list(request.query)),
  }),
  route({
    method: 'GET',
    path: '/campaigns/:campaign_id',
    summary: 'Read a campaign',
    permission: 'campaign:manage',
    response: CAMPAIGN,
    async handle({ param, resolve }) {
      const id = param('campaign_id');
      return counted((await resolve(STORE).campaigns.get(id)) ?? notFound('campaign', id));
    },
  }),
  route({
    method: 'POST',
    path: '/campaigns',
    summary: 'Add a campaign',
    permission: 'campaign:manage',
    action: 'campaign.create',
    body: { type: 'object', required: ['name'], properties: CAMPAIGN_FIELDS },
    status: 201,
    response: CAMPAIGN,
    handle: async ({ body, resolve }) => counted(await resolve(STORE).campaigns.create(only(CAMPAIGN_FIELDS, body))),
  }),
  route({
    method: 'PUT',
    path: '/campaigns/:campaign_id',
    summary: 'Change a campaign. Omitted fields keep their values',
    permission: 'campaign:manage',
    action: 'campaign.update',
    body: { type: 'object', properties: CAMPAIGN_FIELDS },
    response: CAMPAIGN,
    async handle({ param, body, resolve }) {
      const id = param('campaign_id');
      const campaign = await resolve(STORE).campaigns.update(id, only(CAMPAIGN_FIELDS, body));
      return counted(campaign ?? notFound('campaign', id));
    },
  }),
  route({
    method: 'DELETE',
    path: '/campaigns/:campaign_id',
    summary: 'Delete a campaign. Its signatures stay, and still match',
    permission: 'campaign:manage',
    action: 'campaign.delete',
    status: 204,
    handle: async ({ param, resolve }) =>
      (await resolve(STORE).campaigns.delete(param('campaign_id'))) || notFound('campaign', param('campaign_id')),
  }),
];
