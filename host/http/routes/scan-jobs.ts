import { scanResult } from '../../../core/reports/scan-result.js';
import { isoTime } from '../../../core/store/columns.js';
import { SCAN_JOB_STATUSES, type ScanJob } from '../../../core/store/queue/scan-jobs.js';
import { STORE } from '../../runtime/tokens.js';
import { queueOf } from '../../services/queue/require-queue.js';
import { SubmitScans } from '../../services/submit-scans.js';
import { notFound } from '../http-error.js';
import { API_PREFIX, type Route, route } from '../route.js';
import { INTEGER, record, TEXT, TEXT_OR_NULL } from '../schemas/common.js';
import { SCAN_REQUEST } from '../schemas/scan-requests.js';
import { SCAN_RESULT } from '../schemas/scan-responses.js';

const SCAN_JOB = record({
  id: TEXT,
  status: { type: 'string', enum: SCAN_JOB_STATUSES },
  target: TEXT,
  attempts: INTEGER,
  created_at: TEXT,
  ended_at: TEXT_OR_NULL,
  scan_id: TEXT_OR_NULL,
  result: { anyOf: [SCAN_RESULT, { type: 'null' }] },
  reason: TEXT_OR_NULL,
});

const shown = (job: ScanJob) => ({
  ...job,
  created_at: isoTime(job.created_at),
  ended_at: job.ended_at === null ? null : isoTime(job.ended_at),
  result: null,
});

export const SCAN_JOB_ROUTES: readonly Route[] = [
  route({
    method: 'POST',
    path: '/scan/jobs',
    summary: 'Queue one skill for a worker to scan; needs PostgreSQL',
    permission: 'scan:create',
    body: SCAN_REQUEST,
    status: 202,
    response: SCAN_JOB,
    async handle({ body, caller, resolve, respond }) {
      const job = await resolve(SubmitScans).job(body, caller.id);
      respond({ Location: `${API_PREFIX}/scan/jobs/${job.id}` });
      return shown(job);
    },
  }),
  route({
    method: 'GET',
    path: '/scan/jobs/:id',
    summary: 'A queued scan, and its result once there is one; needs PostgreSQL',
    permission: 'scan:read',
    response: SCAN_JOB,
    async handle({ param, resolve }) {
      const store = resolve(STORE);
      const job = (await queueOf(store).scanJobs.get(param('id'))) ?? notFound('job', param('id'));
      const scan = job.scan_id === null ? undefined : await store.scans.get(job.scan_id);
      return { ...shown(job), result: scan ? scanResult(scan) : null };
    },
  }),
];
