import { STORE } from '../../runtime/tokens.js';
import { actorOf, confinedTo, signedBy } from '../../services/authenticate.js';
import { RequestReview } from '../../services/request-review.js';
import { HttpError, notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, type RouteRequest, route } from '../route.js';
import { listOf, NAME, PAGE } from '../schemas/common.js';
import { CONTENT_HASH, REASON, REVIEW, REVIEW_STATUS, WHOLE_REVIEW } from '../schemas/rulings.js';
import { SKILLS_REQUEST } from '../schemas/scan-requests.js';
import { SENT_SKILL } from '../schemas/sent-skill.js';

const { use_llm, use_urls, offline } = SKILLS_REQUEST.properties;

async function found(request: RouteRequest, id = request.param('review_id')) {
  return (
    (await request.resolve(STORE).reviews.find({ id, key_id: confinedTo(request.caller) })) ?? notFound('review', id)
  );
}

export const REVIEW_ROUTES: readonly Route[] = [
  route({
    method: 'POST',
    path: '/reviews',
    summary: "Ask for a component's review, or join the open one",
    permission: 'scan:create',
    action: 'review.request',
    body: {
      type: 'object',
      required: ['skill'],
      properties: {
        skill: SENT_SKILL,
        reason: REASON,
        user: { ...NAME, description: 'Who asks, for a team that shares a key' },
        use_llm,
        use_urls,
        offline,
      },
    },
    status: 201,
    response: REVIEW,
    async handle(request) {
      const { reason = '', user = '' } = request.body;
      const id = await request.resolve(RequestReview).run({ ...request.body, reason, user }, actorOf(request.caller));
      const { review } = await found(request, id);
      request.audit({ name: review.name, old: null, new: { content_hash: review.content_hash, reason } });
      return review;
    },
  }),
  route({
    method: 'GET',
    path: '/reviews',
    summary: 'List the review queue, open requests first, then the newest. Without audit:read, only your own requests',
    permission: 'scan:read',
    query: {
      type: 'object',
      properties: {
        status: REVIEW_STATUS,
        content_hash: CONTENT_HASH,
        search: { ...NAME, description: "A part of the component's name or hash, in any letter case" },
        ...PAGE,
      },
    },
    response: listOf(REVIEW),
    async handle(request) {
      const query = { ...request.query, key_id: confinedTo(request.caller) };
      return paged(request, await request.resolve(STORE).reviews.list(query));
    },
  }),
  route({
    method: 'GET',
    path: '/reviews/:review_id',
    summary: 'Read a request, with its scan, its gains and the source of its findings',
    permission: 'scan:read',
    response: WHOLE_REVIEW,
    async handle(request) {
      const { review, dossier } = await found(request);
      if (confinedTo(request.caller) === undefined) return { ...review, ...dossier };
      // The scan is that of whoever asked first, and says where it lies on their machine.
      const place = { target: review.asked_by[0]?.target ?? '', location: null, root: null };
      return { ...review, ...dossier, scan: { ...dossier.scan, ...place } };
    },
  }),
  route({
    method: 'POST',
    path: '/reviews/:review_id/decline',
    summary: 'Close a request with no ruling',
    permission: 'signature:manage',
    action: 'review.decline',
    body: { type: 'object', required: ['reason'], properties: { reason: REASON } },
    response: REVIEW,
    async handle(request) {
      const closed = signedBy(request.caller, request.body.reason);
      const declined = await request.resolve(STORE).reviews.decline(request.param('review_id'), closed);
      const { review } = await found(request);
      if (!declined) throw new HttpError(409, `The request is already ${review.status}`);
      request.audit({ name: review.name, old: { status: 'open' }, new: { status: 'declined', reason: closed.reason } });
      return review;
    },
  }),
];
