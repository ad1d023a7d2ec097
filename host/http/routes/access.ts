import { ROLES } from '../../../core/access/api-key.js';
import { PERMISSIONS, permits } from '../../../core/access/permissions.js';
import { AUDIT_ACTIONS, AUDIT_OUTCOMES } from '../../../core/audit/actions.js';
import { keyChange } from '../../../core/audit/changes.js';
import { SETTINGS, STORE } from '../../runtime/tokens.js';
import { Authenticate } from '../../services/authenticate.js';
import { IssueKey } from '../../services/issue-key.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { PERIOD_FILTER, periodOf } from '../period-filter.js';
import { type Route, route } from '../route.js';
import { BOOLEAN, listOf, NAME, orNull, PAGE, record, TEXT, TEXT_OR_NULL, WHOLE_PAGE } from '../schemas/common.js';

const ROLE = { type: 'string', enum: ROLES } as const;
const KEY = record({
  id: TEXT,
  key_hash: TEXT,
  name: TEXT,
  role: ROLE,
  created_at: TEXT,
  last_used: TEXT_OR_NULL,
  is_active: { type: 'integer', enum: [0, 1] },
});

export const ACCESS_ROUTES: readonly Route[] = [
  route({
    method: 'GET',
    path: '/auth',
    summary: 'Whether this server asks for a key',
    permission: 'public',
    response: record({ keys_required: BOOLEAN }),
    handle: async ({ resolve }) => ({ keys_required: !(await resolve(Authenticate).isOpen()) }),
  }),
  route({
    method: 'GET',
    path: '/me',
    summary: "The caller's name, role and permissions, and whether the server is offline",
    permission: 'scan:read',
    response: record({
      key_id: TEXT_OR_NULL,
      name: TEXT_OR_NULL,
      role: ROLE,
      permissions: listOf({ type: 'string', enum: PERMISSIONS }),
      offline: BOOLEAN,
    }),
    handle: ({ caller: { id, name = null, role }, resolve }) => ({
      key_id: id,
      name,
      role,
      permissions: PERMISSIONS.filter((permission) => permits(role, permission)),
      offline: resolve(SETTINGS).scan.offline,
    }),
  }),
  route({
    method: 'POST',
    path: '/keys',
    summary: 'Create a key, which is shown this once',
    permission: 'api_key:manage',
    action: 'key.create',
    body: { type: 'object', required: ['name', 'role'], properties: { name: NAME, role: ROLE } },
    status: 201,
    response: record({ id: TEXT, name: TEXT, role: ROLE, raw_key: TEXT, created_at: TEXT }),
    async handle({ body, resolve, audit }) {
      const key = await resolve(IssueKey).run(body.name, body.role);
      audit(keyChange(undefined, key));
      return key;
    },
  }),
  route({
    method: 'GET',
    path: '/keys',
    summary: 'List the keys, revoked ones too',
    permission: 'api_key:manage',
    query: { type: 'object', properties: WHOLE_PAGE },
    response: listOf(KEY),
    async handle(request) {
      const { limit, offset } = request.query;
      const keys = await request.resolve(STORE).keys.list();
      return paged(request, { total: keys.length, rows: keys.slice(offset, offset + limit) });
    },
  }),
  route({
    method: 'DELETE',
    path: '/keys/:key_id',
    summary: 'Revoke a key',
    permission: 'api_key:manage',
    action: 'key.revoke',
    status: 204,
    async handle({ param, resolve, audit }) {
      const before = (await resolve(STORE).keys.revoke(param('key_id'))) ?? notFound('key', param('key_id'));
      audit(keyChange(before, { ...before, is_active: 0 }));
    },
  }),
  route({
    method: 'PUT',
    path: '/keys/:key_id/role',
    summary: "Change a key's role",
    permission: 'api_key:manage',
    action: 'key.change_role',
    body: {
      type: 'object',
      required: ['role'],
      properties: {
        role: ROLE,
        previous_role: { ...ROLE, description: 'As it was read. If the key has another by now, the answer is 409' },
      },
    },
    response: KEY,
    async handle({ param, body: { role, previous_role }, resolve, audit }) {
      const id = param('key_id');
      const before = (await resolve(STORE).keys.setRole(id, role, previous_role)) ?? notFound('key', id);
      const after = { ...before, role };
      audit(keyChange(before, after));
      return after;
    },
  }),
  route({
    method: 'GET',
    path: '/audit',
    summary: 'Read the audit log, newest first',
    permission: 'audit:read',
    query: {
      type: 'object',
      properties: {
        actor: { ...NAME, description: "A key's id or name, config-N, cli or scheduler" },
        action: { ...NAME, description: Object.keys(AUDIT_ACTIONS).join(', ') },
        outcome: { type: 'string', enum: AUDIT_OUTCOMES },
        resource: { ...NAME, description: 'A part of its path or name, in any letter case' },
        ...PERIOD_FILTER,
        ...PAGE,
      },
    },
    response: listOf(
      record({
        id: { type: ['integer', 'string'] },
        timestamp: TEXT,
        actor: TEXT_OR_NULL,
        action: TEXT,
        resource: TEXT,
        outcome: TEXT,
        ip: TEXT_OR_NULL,
        request_id: TEXT_OR_NULL,
        actor_name: TEXT_OR_NULL,
        resource_name: TEXT_OR_NULL,
        changes: orNull(record({ old: {}, new: {} })),
      }),
    ),
    async handle(request) {
      const { since, until, ...rest } = request.query;
      const filter = { ...rest, ...periodOf({ since, until }) };
      return paged(request, await request.resolve(STORE).audit.list(filter));
    },
  }),
];
