import { vi } from 'vitest';
import { sql } from './database.js';

export const QUICK_POLL = { SVC_SCHEDULER_POLL_INTERVAL: '0.02' };

/** Half a year away, so that it never falls due during a test. */
export const FAR_OFF = `0 0 1 ${((new Date().getUTCMonth() + 6) % 12) + 1} *`;

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Stands in for the passing of time: every enabled job was due years ago. */
export const makeOverdue = (database) =>
  sql(database, `update jobs set next_run = ${Date.parse('2020-01-01')} where enabled`);

export const runsOf = async (server, { id }) => (await server.request('GET', `/schedules/${id}`)).json.recent_runs;
