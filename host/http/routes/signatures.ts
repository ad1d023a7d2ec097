import { rescanChange, signatureChange, switchChange } from '../../../core/audit/changes.js';
import { MAX_SWITCHED } from '../../../core/intel/model.js';
import { STORE } from '../../runtime/tokens.js';
import { Rescan } from '../../services/rescan.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import {
  BOOLEAN,
  INTEGER,
  listOf,
  NAME,
  record,
  SCORE,
  TEXT,
  TEXT_OR_NULL,
  TEXTS,
  VERDICT,
  WHOLE_PAGE,
} from '../schemas/common.js';
import { only, SIGNATURE_FIELDS } from '../schemas/intelligence.js';
import { DECISION } from '../schemas/scan-responses.js';

const SIGNATURE = record({
  id: TEXT,
  ...SIGNATURE_FIELDS,
  name: TEXT,
  description: TEXT,
  indicator_type: SIGNATURE_FIELDS.ioc_type,
  valid_until: TEXT_OR_NULL,
  created_at: TEXT,
  updated_at: TEXT,
});

export const SIGNATURE_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/signatures',
    summary: 'List the signatures, oldest first',
    permission: 'signature:manage',
    query: {
      type: 'object',
      properties: {
        pattern_type: TEXT,
        ioc_type: TEXT,
        campaign_id: TEXT,
        search: { ...NAME, maxLength: 2000, description: 'A part of the value, name or id, in any letter case' },
        ...WHOLE_PAGE,
      },
    },
    response: listOf(SIGNATURE),
    handle: async (request) => paged(request, await request.resolve(STORE).signatures.list(request.query)),
  }),
  route({
    method: 'GET',
    path: '/signatures/:sig_id',
    summary: 'Read a signature',
    permission: 'signature:manage',
    response: SIGNATURE,
    handle: async ({ param, resolve }) =>
      (await resolve(STORE).signatures.get(param('sig_id'))) ?? notFound('signature', param('sig_id')),
  }),
  route({
    method: 'POST',
    path: '/signatures',
    summary: 'Add a signature, which the next scan uses',
    permission: 'signature:manage',
    action: 'signature.create',
    body: {
      type: 'object',
      required: ['name', 'description', 'severity', 'category', 'pattern_type', 'pattern_value'],
      properties: SIGNATURE_FIELDS,
    },
    status: 201,
    response: SIGNATURE,
    async handle({ body, resolve, audit }) {
      const { signatures, campaigns } = resolve(STORE);
      const created = await signatures.create(only(SIGNATURE_FIELDS, body));
      audit(await signatureChange(campaigns, undefined, created));
      return created;
    },
  }),
  route({
    method: 'POST',
    path: '/signatures/switch',
    summary: 'Switch signatures on or off, all or none, and list those that change',
    permission: 'signature:manage',
    action: 'signature.switch',
    body: {
      type: 'object',
      required: ['ids', 'enabled'],
      properties: { ids: { ...TEXTS, minItems: 1, maxItems: MAX_SWITCHED }, enabled: BOOLEAN },
    },
    response: listOf(SIGNATURE),
    async handle({ body: { ids, enabled }, resolve, audit }) {
      const switched = await resolve(STORE).signatures.switch(ids, enabled);
      audit(switchChange(switched, enabled));
      return switched;
    },
  }),
  route({
    method: 'PUT',
    path: '/signatures/:sig_id',
    summary: 'Change a signature. Omitted fields keep their values. `enabled` switches its value in every campaign',
    permission: 'signature:manage',
    action: 'signature.update',
    body: { type: 'object', properties: SIGNATURE_FIELDS },
    response: SIGNATURE,
    async handle({ param, body, resolve, audit }) {
      const [id, { signatures, campaigns }] = [param('sig_id'), resolve(STORE)];
      const before = await signatures.get(id);
      const after = (await signatures.update(id, only(SIGNATURE_FIELDS, body))) ?? notFound('signature', id);
      audit(await signatureChange(campaigns, before, after));
      return after;
    },
  }),
  route({
    method: 'DELETE',
    path: '/signatures/:sig_id',
    summary: 'Delete a signature',
    permission: 'signature:manage',
    action: 'signature.delete',
    status: 204,
    async handle({ param, resolve, audit }) {
      const [id, { signatures, campaigns }] = [param('sig_id'), resolve(STORE)];
      audit(await signatureChange(campaigns, await signatures.get(id), undefined));
      if (!(await signatures.delete(id))) notFound('signature', id);
    },
  }),
  route({
    method: 'POST',
    path: '/rescan',
    summary: "Match today's indicators against the stored scans, and list the verdicts that change",
    permission: 'signature:manage',
    action: 'scan.rescan',
    response: record({
      examined: INTEGER,
      changed: listOf(
        record({
          scan_id: TEXT,
          previous_scan_id: TEXT,
          kind: TEXT_OR_NULL,
          target: TEXT,
          skill_name: TEXT_OR_NULL,
          content_hash: TEXT,
          previous_verdict: VERDICT,
          verdict: VERDICT,
          risk_score: SCORE,
          decision: DECISION,
          campaigns: TEXTS,
        }),
      ),
    }),
    async handle({ resolve, audit }) {
      const report = await resolve(Rescan).run();
      audit(rescanChange(report));
      return report;
    },
  }),
];
