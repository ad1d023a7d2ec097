import { diffResult } from '../../../core/reports/diff-result.js';
import { NOTHING_LEFT_OUT } from '../../../core/reports/left-out.js';
import { scanResult } from '../../../core/reports/scan-result.js';
import { INTELLIGENCE } from '../../runtime/tokens.js';
import { Receipts } from '../../services/receipts.js';
import { ServeCopy } from '../../services/serve-copy.js';
import { ServerControls } from '../../services/server-controls.js';
import { SubmitScans } from '../../services/submit-scans.js';
import { type Route, route } from '../route.js';
import { BOOLEAN, listOf, record, TEXT, TEXTS } from '../schemas/common.js';
import { BATCH_REQUEST, DIFF_REQUEST, RECEIPT_QUERY, SCAN_REQUEST, SKILLS_REQUEST } from '../schemas/scan-requests.js';
import { DIFF_RESULT, SCAN_RESULT, SKILLS_RESULT } from '../schemas/scan-responses.js';
import { PACKED_SCAN_ROUTES } from './packed-scans.js';

const OBJECT = { type: 'object' } as const;
const STANDING = { ...OBJECT, description: 'The policy, and the rulings that bear on these skills' } as const;

export const SCAN_ROUTES: readonly Route[] = [
  route({
    method: 'POST',
    path: '/scan',
    summary: 'Scan one skill',
    permission: 'scan:create',
    query: RECEIPT_QUERY,
    body: SCAN_REQUEST,
    response: SCAN_RESULT,
    async handle({ body, query, caller, resolve }) {
      const { scans } = await resolve(Receipts).keeping(query.receipt, async () => ({
        scans: [await resolve(SubmitScans).one(body, caller.id)] as const,
        leftOut: NOTHING_LEFT_OUT,
      }));
      return scanResult(scans[0]);
    },
  }),
  route({
    method: 'POST',
    path: '/scan/batch',
    summary: 'Scan several skills, all or none',
    permission: 'scan:create',
    body: BATCH_REQUEST,
    response: listOf(SCAN_RESULT),
    handle: async ({ body, caller, resolve }) =>
      (await resolve(SubmitScans).batch(body.skills, caller.id)).map(scanResult),
  }),
  route({
    method: 'POST',
    path: '/scan/skills',
    summary: 'Scan skills that the sender has read, with what it could not read',
    permission: 'scan:create',
    body: SKILLS_REQUEST,
    response: { ...SKILLS_RESULT, properties: { ...SKILLS_RESULT.properties, copy: OBJECT, standing: STANDING } },
    async handle({ body, caller, resolve }) {
      const intelligence = await resolve(INTELLIGENCE).revision();
      const { scans, keys } = await resolve(SubmitScans).skills(body.skills, body, caller.id);
      return {
        intelligence,
        scans,
        standing: await resolve(ServerControls).standing(keys),
        copy: body.copy && (await resolve(ServeCopy).update(body.copy)),
      };
    },
  }),
  route({
    method: 'POST',
    path: '/scan/copy',
    summary: "Fetch the parts of the intelligence that the sender's copy lacks",
    permission: 'scan:create',
    body: {
      type: 'object',
      required: ['held'],
      properties: { held: { ...OBJECT, additionalProperties: TEXT, description: "Each part's digest, by its name" } },
    },
    response: record({
      intelligence: OBJECT,
      parts: listOf(record({ name: TEXT, digest: TEXT, records: listOf(record({ key: TEXT, value: OBJECT })) })),
      gone: TEXTS,
      more: BOOLEAN,
    }),
    handle: ({ body, resolve }) => resolve(ServeCopy).parts(body.held),
  }),
  route({
    method: 'POST',
    path: '/scan/diff',
    summary: 'Scan two versions of a skill and compare them',
    permission: 'scan:create',
    body: DIFF_REQUEST,
    response: DIFF_RESULT,
    handle: async ({ body, caller, resolve }) => diffResult(...(await resolve(SubmitScans).versions(body, caller.id))),
  }),
  ...PACKED_SCAN_ROUTES,
];
