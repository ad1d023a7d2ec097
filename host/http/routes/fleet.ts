import { machineChange } from '../../../core/audit/changes.js';
import { STORE } from '../../runtime/tokens.js';
import { TakePush } from '../../services/fleet/take-push.js';
import { MAX_SKILLS_A_REQUEST } from '../../services/submit-scans.js';
import { notFound } from '../http-error.js';
import { LABEL_FILTER, labelsOf } from '../label-filter.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import { INTEGER, listOf, NAME, PAGE, record, TEXT_OR_NULL } from '../schemas/common.js';
import { COMPONENT, COMPONENT_FILTERS, MACHINE_WITH, PUSH, VERSION } from '../schemas/fleet.js';
import { SENT_SKILL } from '../schemas/sent-skill.js';

const READING = { method: 'GET', permission: 'audit:read' } as const;
const COMPONENT_QUERY = { type: 'object', properties: { ...COMPONENT_FILTERS, ...PAGE } } as const;

export const FLEET_ROUTES: readonly Route[] = [
  route({
    method: 'POST',
    path: '/fleet/push',
    summary: "Report a machine's components, in place of its last report",
    permission: 'scan:create',
    body: PUSH,
    response: record({ component_count: INTEGER, wanted: listOf(INTEGER) }),
    handle: ({ body, caller, resolve }) => resolve(TakePush).state(body, caller.id),
  }),
  route({
    method: 'POST',
    path: '/fleet/contents',
    summary: 'Send the components that a push was asked for',
    permission: 'scan:create',
    body: {
      type: 'object',
      required: ['skills'],
      properties: { skills: { type: 'array', items: SENT_SKILL, maxItems: MAX_SKILLS_A_REQUEST } },
    },
    response: record({ faults: listOf(TEXT_OR_NULL) }),
    handle: ({ body, caller, resolve }) => resolve(TakePush).contents(body.skills, caller.id),
  }),
  route({
    ...READING,
    path: '/fleet/machines',
    summary: 'List machines by name: those that have some component, or have gone quiet',
    query: {
      type: 'object',
      properties: {
        ...COMPONENT_FILTERS,
        machine: { ...NAME, description: "A machine's name" },
        machine_search: { ...NAME, description: "A part of a machine's name, in any letter case" },
        label: LABEL_FILTER,
        quiet_days: { type: 'number', minimum: 0, maximum: 36_500, description: 'No push for this many days' },
        ...PAGE,
      },
    },
    response: listOf(MACHINE_WITH),
    async handle(request) {
      const { limit, offset, label, ...filter } = request.query;
      const labels = label && labelsOf(label);
      return paged(request, await request.resolve(STORE).fleet.machines({ ...filter, labels }, { limit, offset }));
    },
  }),
  route({
    ...READING,
    path: '/fleet/machines/:machine_id',
    summary: 'Get a machine with all that it has',
    response: MACHINE_WITH,
    handle: async ({ param, resolve }) =>
      (await resolve(STORE).fleet.machine(param('machine_id'))) ?? notFound('machine', param('machine_id')),
  }),
  route({
    method: 'DELETE',
    path: '/fleet/machines/:machine_id',
    summary: 'Forget a machine',
    permission: 'config:manage',
    status: 204,
    action: 'machine.forget',
    async handle({ param, resolve, audit }) {
      const id = param('machine_id');
      audit(machineChange((await resolve(STORE).machines.forget(id)) ?? notFound('machine', id), undefined));
    },
  }),
  route({
    ...READING,
    path: '/fleet/components',
    summary: 'List components by kind and name, the commonest first, each with its ten commonest versions',
    query: COMPONENT_QUERY,
    response: listOf(COMPONENT),
    async handle(request) {
      const { limit, offset, ...filter } = request.query;
      return paged(request, await request.resolve(STORE).fleet.components(filter, { limit, offset }));
    },
  }),
  route({
    ...READING,
    path: '/fleet/versions',
    summary: 'List every distinct content, the commonest first',
    query: COMPONENT_QUERY,
    response: listOf(VERSION),
    async handle(request) {
      const { limit, offset, ...filter } = request.query;
      return paged(request, await request.resolve(STORE).fleet.versions(filter, { limit, offset }));
    },
  }),
];
