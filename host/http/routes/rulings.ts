import type { RulingRecord } from '../../../core/team/review.js';
import { STORE } from '../../runtime/tokens.js';
import { actorOf, signedBy } from '../../services/authenticate.js';
import { Rulings } from '../../services/rulings.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import { BOOLEAN, listOf, NAME, PAGE, TEXT_OR_NULL } from '../schemas/common.js';
import { CONTENT_HASH, FINGERPRINT, REASON, RULING, RULING_KIND } from '../schemas/rulings.js';

const audited = ({ kind, content_hash, fingerprint, reason, expires, exempt, revoked }: RulingRecord) => ({
  kind,
  content_hash,
  fingerprint,
  reason,
  expires,
  exempt,
  revoked: revoked?.reason ?? null,
});

export const RULING_ROUTES: readonly Route[] = [
  route({
    method: 'POST',
    path: '/rulings',
    summary: 'Approve or ban a content, or accept findings',
    permission: 'signature:manage',
    action: 'ruling.create',
    body: {
      type: 'object',
      required: ['kind', 'reason'],
      // To ignore a misspelt `expires` would make it last for ever.
      additionalProperties: false,
      properties: {
        kind: RULING_KIND,
        review_id: NAME,
        scan_id: NAME,
        content_hash: { ...CONTENT_HASH, description: "Stands for its open review's scan, or else its latest" },
        fingerprint: { ...FINGERPRINT, description: 'Accept only this finding; in any content, unless one is named' },
        reason: REASON,
        expires: { ...TEXT_OR_NULL, description: 'The last day, in UTC' },
        exempt: { ...BOOLEAN, description: "Also excuse the approved content from the policy's rules" },
      },
    },
    status: 201,
    response: RULING,
    async handle({ body, caller, resolve, audit }) {
      const { made, replaced } = await resolve(Rulings).add(body, actorOf(caller));
      audit({ name: made.name, old: replaced ? audited(replaced) : null, new: audited(made) });
      return made;
    },
  }),
  route({
    method: 'GET',
    path: '/rulings',
    summary: 'List approvals, bans and accepted findings, newest first',
    permission: 'audit:read',
    query: {
      type: 'object',
      properties: {
        kind: RULING_KIND,
        search: { ...NAME, description: 'A part of the name, hash, reason or author, in any letter case' },
        content_hash: CONTENT_HASH,
        fingerprint: FINGERPRINT,
        revoked: { ...BOOLEAN, default: false },
        ...PAGE,
      },
    },
    response: listOf(RULING),
    handle: async (request) => paged(request, await request.resolve(STORE).rulings.list(request.query)),
  }),
  route({
    method: 'GET',
    path: '/rulings/:ruling_id',
    summary: 'Read one ruling',
    permission: 'audit:read',
    response: RULING,
    handle: async ({ param, resolve }) =>
      (await resolve(STORE).rulings.get(param('ruling_id'))) ?? notFound('ruling', param('ruling_id')),
  }),
  route({
    method: 'DELETE',
    path: '/rulings/:ruling_id',
    summary: 'Revoke a ruling',
    permission: 'signature:manage',
    action: 'ruling.revoke',
    query: { type: 'object', properties: { reason: REASON } },
    status: 204,
    async handle({ param, query, caller, resolve, audit }) {
      const id = param('ruling_id');
      const revoked = signedBy(caller, query.reason ?? '');
      const before = (await resolve(STORE).rulings.revoke(id, revoked)) ?? notFound('ruling', id);
      audit({
        name: before.name,
        old: audited(before),
        new: audited({ ...before, revoked: before.revoked ?? revoked }),
      });
    },
  }),
];
