import { createRequire } from 'node:module';
import { parse } from 'node:path';
import type * as Graphile from 'graphile-worker';
import type { Knex } from 'knex';
import type pg from 'pg';
import { driverUrl } from '../postgres-url.js';

/** Each is a schema of graphile-worker's. In a shared one, every look for a delivery would walk past all waiting scans. */
export const QUEUES = ['svc_scan_queue', 'svc_delivery_queue'] as const;
export type QueueName = (typeof QUEUES)[number];

export interface QueuedTask {
  readonly identifier: string;
  readonly payload: object;
  readonly delay_ms?: number;
  /** Tasks with the same name here run one at a time, whatever the number of workers. */
  readonly queue_name?: string;
}

/** The most that graphile-worker allows. Our own records count attempts and say when to give up. */
const MAX_ATTEMPTS = 32_767;

const require = createRequire(import.meta.url);

/** As it loads, graphile-worker runs any `.config.js` or `graphile-worker.config.js` in the working folder, which may be a skill's. */
export function graphile(): typeof Graphile {
  const { cwd } = process;
  process.cwd = () => parse(process.execPath).root;
  try {
    return require('graphile-worker');
  } finally {
    process.cwd = cwd;
  }
}

export function openConnections(url: string, max: number): pg.Pool {
  const { Pool }: typeof pg = require('pg');
  const limits = { max, connectionTimeoutMillis: 10_000, query_timeout: 60_000 };
  // The query that meets a broken connection reports it. An event that nobody hears would end the process.
  return new Pool({ connectionString: driverUrl(url), application_name: 'svc queue', keepAlive: true, ...limits })
    .on('error', () => {})
    .on('connect', (client) => client.on('error', () => {}));
}

/** They are queued if `trx` commits. */
export async function addTasks(trx: Knex.Transaction, queue: QueueName, tasks: readonly QueuedTask[]): Promise<void> {
  if (tasks.length === 0) return;
  await trx.raw(
    `select count(*) from :queue:.add_jobs(array(
      select (identifier, payload, queue_name, clock_timestamp() + coalesce(delay_ms, 0) * interval '1 ms',
        ${MAX_ATTEMPTS}, null, null, null):: :queue:.job_spec
      from json_to_recordset(:tasks) as task(identifier text, payload json, queue_name text, delay_ms integer)))`,
    { queue, tasks: JSON.stringify(tasks) },
  );
}
