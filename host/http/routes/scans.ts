import { diffResult } from '../../../core/reports/diff-result.js';
import { scanResult } from '../../../core/reports/scan-result.js';
import { INTELLIGENCE } from '../../runtime/tokens.js';
import { SubmitScans } from '../../services/submit-scans.js';
import { type Route, route } from '../route.js';
import { listOf, NAME, TEXT } from '../schemas/common.js';
import { BATCH_REQUEST, CHOICES, DIFF_REQUEST, SCAN_REQUEST, SKILLS_REQUEST } from '../schemas/scan-requests.js';
import { DIFF_RESULT, SCAN_RESULT, SKILLS_RESULT } from '../schemas/scan-responses.js';

export const SCAN_ROUTES: readonly Route[] = [
  route({
    method: 'POST',
    path: '/scan',
    summary: 'Scan one skill',
    permission: 'scan:create',
    body: SCAN_REQUEST,
    response: SCAN_RESULT,
    handle: async ({ body, caller, resolve }) => scanResult(await resolve(SubmitScans).one(body, caller.id)),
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
    response: SKILLS_RESULT,
    handle: async ({ body, caller, resolve }) => ({
      intelligence: await resolve(INTELLIGENCE).revision(),
      scans: await resolve(SubmitScans).skills(body.skills, body, caller.id),
    }),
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
  route({
    method: 'POST',
    path: '/scan/archive',
    summary: 'Scan each skill in a zip or tar.gz',
    permission: 'scan:create',
    upload: ['application/zip', 'application/gzip', 'application/octet-stream'],
    query: {
      type: 'object',
      properties: {
        ...CHOICES,
        file_name: { ...NAME, default: 'archive' },
        layers: { ...TEXT, description: 'Separated by commas' },
      },
    },
    response: listOf(SCAN_RESULT),
    async handle({ bytes, query, caller, resolve }) {
      const scans = await resolve(SubmitScans).archive(
        bytes,
        { ...query, layers: query.layers?.split(',') },
        caller.id,
      );
      return scans.map(scanResult);
    },
  }),
];
