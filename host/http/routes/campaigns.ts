import { campaignChange } from '../../../core/audit/changes.js';
import { TIMES_PER_RECORD } from '../../../core/intel/export-source.js';
import type { CampaignStatus } from '../../../core/intel/model.js';
import type { LinkedCampaign } from '../../../core/store/campaigns.js';
import type { Store } from '../../../core/store/store.js';
import { STORE } from '../../runtime/tokens.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import { INTEGER, listOf, NAME, record, TEXT, TEXTS, WHOLE_PAGE } from '../schemas/common.js';
import { CAMPAIGN_FIELDS, only } from '../schemas/intelligence.js';

const LISTED = { id: TEXT, ...CAMPAIGN_FIELDS, name: TEXT, description: TEXT, signature_ids: TEXTS, version: INTEGER };
const CAMPAIGN = record({ ...LISTED, signature_count: INTEGER });

const counted = (campaign: LinkedCampaign) => ({ ...campaign, signature_count: campaign.signature_ids.length });

const { iocs: _iocs, signature_ids: _ids, ...DESCRIBED } = LISTED;
const BY_NAME = new Intl.Collator('en', { numeric: true });

/** A campaign's lists can run to megabytes, so they are dropped as each is read. */
async function described(store: Store, status: CampaignStatus | undefined, search = '') {
  const mentions = (field: string) => field.toLowerCase().includes(search.trim().toLowerCase());
  const found = [];
  for await (const entry of store.exports.records({ kinds: ['campaign'] })) {
    if (entry.kind !== 'campaign' || (status && status !== entry.campaign.status)) continue;
    const { iocs, ...campaign } = entry.campaign;
    if (![campaign.name, campaign.attributed_to].some(mentions)) continue;
    found.push({ ...campaign, version: entry.added / TIMES_PER_RECORD, ioc_count: iocs.length });
  }
  return found.sort((a, b) => BY_NAME.compare(a.name, b.name));
}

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
    path: '/campaigns/summaries',
    summary: 'List the campaigns of every status by name, with counts in place of their lists',
    permission: 'campaign:manage',
    query: {
      type: 'object',
      properties: {
        status: CAMPAIGN_FIELDS.status,
        search: { ...NAME, description: 'A part of the name or of an actor, in any letter case' },
        ...WHOLE_PAGE,
      },
    },
    response: listOf(record({ ...DESCRIBED, ioc_count: INTEGER, signature_count: INTEGER })),
    async handle(request) {
      const { status, search, limit, offset } = request.query;
      const store = request.resolve(STORE);
      const campaigns = await described(store, status, search);
      const rows = [];
      for (const campaign of campaigns.slice(offset, offset + limit)) {
        const { total } = await store.signatures.list({ campaign_id: campaign.id, limit: 0, offset: 0 });
        rows.push({ ...campaign, signature_count: total });
      }
      return paged(request, { total: campaigns.length, rows });
    },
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
    async handle({ body, resolve, audit }) {
      const created = await resolve(STORE).campaigns.create(only(CAMPAIGN_FIELDS, body));
      audit(campaignChange(undefined, created));
      return counted(created);
    },
  }),
  route({
    method: 'PUT',
    path: '/campaigns/:campaign_id',
    summary: 'Change a campaign. Omitted fields keep their values',
    permission: 'campaign:manage',
    action: 'campaign.update',
    body: {
      type: 'object',
      properties: {
        ...CAMPAIGN_FIELDS,
        version: { ...INTEGER, description: 'As it was read. If the campaign has changed since, the answer is 409' },
      },
    },
    response: CAMPAIGN,
    async handle({ param, body, resolve, audit }) {
      const [id, { campaigns }] = [param('campaign_id'), resolve(STORE)];
      const before = await campaigns.get(id);
      const after = (await campaigns.update(id, only(CAMPAIGN_FIELDS, body), body.version)) ?? notFound('campaign', id);
      audit(campaignChange(before, after));
      return counted(after);
    },
  }),
  route({
    method: 'DELETE',
    path: '/campaigns/:campaign_id',
    summary: 'Delete a campaign. Its signatures stay, and still match',
    permission: 'campaign:manage',
    action: 'campaign.delete',
    status: 204,
    async handle({ param, resolve, audit }) {
      const [id, { campaigns }] = [param('campaign_id'), resolve(STORE)];
      audit(campaignChange(await campaigns.get(id), undefined));
      if (!(await campaigns.delete(id))) notFound('campaign', id);
    },
  }),
];
