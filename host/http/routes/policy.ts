import { checkedPolicy } from '../../../core/policy/check.js';
import { POLICY_SCHEMA } from '../../../core/policy/schema.js';
import { STORE } from '../../runtime/tokens.js';
import { actorOf } from '../../services/authenticate.js';
import { PreviewPolicy } from '../../services/preview-policy.js';
import { ServerControls } from '../../services/server-controls.js';
import { type Route, route } from '../route.js';
import { INTEGER, KIND, listOf, orNull, PAGE, record, TEXT, TEXT_OR_NULL, TEXTS, VERDICT } from '../schemas/common.js';
import { MACHINE, VERSION } from '../schemas/fleet.js';
import { ACTOR } from '../schemas/rulings.js';

const POLICY_RECORD = record({
  revision: INTEGER,
  policy: POLICY_SCHEMA,
  updated_at: TEXT_OR_NULL,
  updated_by: orNull(ACTOR),
  configured: { ...listOf(POLICY_SCHEMA), description: "Those of the server's own files, which are enforced too" },
});

/** It is checked as a file's is, and with the same words. */
const WRITTEN = { type: 'object', description: 'As GET /policy gives it' } as const;

const rules = { ...TEXTS, description: 'Those that it breaks. With none, it lacks approval' } as const;
const kind = { enum: [...KIND.enum, null] } as const;
const EFFECT = record({
  version_count: INTEGER,
  machine_count: INTEGER,
  scan_count: INTEGER,
  versions: listOf(record({ ...VERSION.properties, rules })),
  machines: listOf(MACHINE),
  scans: listOf(record({ scan_id: TEXT, content_hash: TEXT, kind, name: TEXT_OR_NULL, verdict: VERDICT, rules })),
});

export const POLICY_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/policy',
    summary: "Read the team's policy",
    permission: 'scan:read',
    response: POLICY_RECORD,
    handle: async ({ resolve }) => ({
      ...(await resolve(STORE).policies.current()),
      configured: resolve(ServerControls).configured,
    }),
  }),
  route({
    method: 'PUT',
    path: '/policy',
    summary: "Replace the team's policy",
    permission: 'config:manage',
    action: 'policy.update',
    body: {
      type: 'object',
      required: ['policy'],
      properties: {
        policy: WRITTEN,
        previous_revision: { ...INTEGER, description: 'As it was read. If there is another by now, the answer is 409' },
      },
    },
    response: POLICY_RECORD,
    async handle({ body, caller, resolve, audit }) {
      const policy = checkedPolicy(body.policy);
      const { before, after } = await resolve(STORE).policies.replace(policy, actorOf(caller), body.previous_revision);
      audit({ name: `revision ${after.revision}`, old: before.policy, new: after.policy });
      return { ...after, configured: resolve(ServerControls).configured };
    },
  }),
  route({
    method: 'POST',
    path: '/policy/preview',
    summary: 'List what another policy would newly block, and stop blocking. Nothing changes',
    permission: 'audit:read',
    query: { type: 'object', additionalProperties: false, properties: PAGE },
    body: { type: 'object', required: ['policy'], properties: { policy: WRITTEN } },
    response: record({ revision: INTEGER, blocks: EFFECT, frees: EFFECT }),
    handle: ({ body, query, resolve }) => resolve(PreviewPolicy).run(checkedPolicy(body.policy), query),
  }),
];
