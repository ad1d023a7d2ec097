import { jobChange, runChange } from '../../../core/audit/changes.js';
import { VERDICTS } from '../../../core/findings/verdict.js';
import { RUN_STATUSES } from '../../../core/schedules/job.js';
import { STORE } from '../../runtime/tokens.js';
import { RunJobs } from '../../services/run-jobs.js';
import { Schedules } from '../../services/schedules.js';
import { notFound } from '../http-error.js';
import { paged } from '../paging.js';
import { type Route, route } from '../route.js';
import {
  BOOLEAN,
  listOf,
  NAME,
  orNull,
  record,
  SCORE,
  TEXT,
  TEXT_OR_NULL,
  TEXTS,
  WHOLE_PAGE,
} from '../schemas/common.js';
import { DECISION } from '../schemas/scan-responses.js';

const FIELDS = {
  name: NAME,
  target_path: { ...NAME, maxLength: 4096 },
  schedule: { type: 'string', maxLength: 1000 },
  layers: { ...TEXTS, type: ['array', 'null'], maxItems: 100, description: 'Null stands for every layer' },
  enabled: BOOLEAN,
  check_path: { ...BOOLEAN, description: 'Refuse a target_path that the server cannot read now' },
} as const;
const RUN = record({
  id: TEXT,
  job_id: TEXT,
  scan_id: TEXT_OR_NULL,
  status: { type: 'string', enum: RUN_STATUSES },
  verdict: { ...TEXT_OR_NULL, enum: [...VERDICTS, null] },
  risk_score: { ...SCORE, type: ['integer', 'null'] },
  complete: { type: ['boolean', 'null'] },
  decision: orNull(DECISION),
  error: TEXT_OR_NULL,
  started_at: TEXT,
  completed_at: TEXT_OR_NULL,
});
const JOB = {
  id: TEXT,
  name: TEXT,
  target_path: TEXT,
  schedule: TEXT,
  layers: TEXTS,
  enabled: BOOLEAN,
  last_run: TEXT_OR_NULL,
  next_run: TEXT_OR_NULL,
  created_at: TEXT,
  target_error: TEXT_OR_NULL,
  latest_run: orNull(RUN),
} as const;

export const SCHEDULE_ROUTES: readonly Route[] = [
  route({
    method: 'POST',
    path: '/schedules',
    summary: 'Schedule scans of a file or folder on the server',
    permission: 'config:manage',
    action: 'schedule.create',
    body: { type: 'object', required: ['name', 'target_path', 'schedule'], properties: FIELDS },
    status: 201,
    response: record(JOB),
    async handle({ body, resolve, audit }) {
      const fields = { layers: null, enabled: true, ...body };
      const job = await resolve(Schedules).create(fields);
      audit(jobChange(undefined, fields));
      return job;
    },
  }),
  route({
    method: 'GET',
    path: '/schedules',
    summary: 'List the scheduled jobs, oldest first',
    permission: 'config:manage',
    query: { type: 'object', properties: WHOLE_PAGE },
    response: listOf(record(JOB)),
    handle: async (request) => paged(request, await request.resolve(Schedules).list(request.query)),
  }),
  route({
    method: 'GET',
    path: '/schedules/:job_id',
    summary: 'Read a job with its recent runs, newest first',
    permission: 'config:manage',
    response: record({ ...JOB, recent_runs: listOf(RUN) }),
    handle: async ({ param, resolve }) =>
      (await resolve(Schedules).withRuns(param('job_id'))) ?? notFound('schedule', param('job_id')),
  }),
  route({
    method: 'PUT',
    path: '/schedules/:job_id',
    summary: "Change some of a job's fields",
    permission: 'config:manage',
    action: 'schedule.update',
    body: { type: 'object', properties: FIELDS },
    response: record(JOB),
    async handle({ param, body, resolve, audit }) {
      const id = param('job_id');
      const { before, job } = (await resolve(Schedules).update(id, body)) ?? notFound('schedule', id);
      audit(jobChange(before, { ...before, ...body }));
      return job;
    },
  }),
  route({
    method: 'DELETE',
    path: '/schedules/:job_id',
    summary: 'Delete a job and its runs; its scans stay',
    permission: 'config:manage',
    action: 'schedule.delete',
    status: 204,
    async handle({ param, resolve, audit }) {
      const [id, { jobs }] = [param('job_id'), resolve(STORE)];
      audit(jobChange(await jobs.find({ id }), undefined));
      if (!(await jobs.delete(id))) notFound('schedule', id);
    },
  }),
  route({
    method: 'POST',
    path: '/schedules/:job_id/run',
    summary: 'Run a job now, and wait for the result',
    permission: 'config:manage',
    action: 'schedule.run',
    response: RUN,
    async handle({ param, resolve, audit }) {
      const id = param('job_id');
      const job = (await resolve(STORE).jobs.find({ id })) ?? notFound('schedule', id);
      const run = (await resolve(RunJobs).now(id)) ?? notFound('schedule', id);
      audit(runChange(job, run));
      return run;
    },
  }),
];
