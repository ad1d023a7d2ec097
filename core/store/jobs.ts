import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import { InputError } from '../input-error.js';
import type { Job, JobFields, JobRun } from '../schedules/job.js';
import { safeText } from '../text/evidence.js';
import { fromColumn, isoTime, toColumn } from './columns.js';
import type { Database } from './database.js';
import { beginRun, runsUnderWay } from './job-runs.js';
import { countOf, equalTo, type Page, type Paging } from './rows.js';

export type PlannedJob = JobFields & Pick<Job, 'next_run'>;

export interface StartedJob {
  readonly job: Job;
  readonly run: JobRun;
}

function jobOf(row: Omit<Job, 'layers'> & { layers: string | null }): Job {
  return {
    id: row.id,
    name: fromColumn(row.name),
    target_path: fromColumn(row.target_path),
    schedule: fromColumn(row.schedule),
    layers: row.layers === null ? null : JSON.parse(row.layers),
    enabled: Boolean(row.enabled),
    last_run: row.last_run === null ? null : isoTime(row.last_run),
    next_run: row.next_run === null ? null : isoTime(row.next_run),
    created_at: isoTime(row.created_at),
  };
}

const columnsOf = (job: PlannedJob) => ({
  name: toColumn(job.name),
  target_path: toColumn(job.target_path),
  schedule: toColumn(job.schedule),
  layers: job.layers && JSON.stringify(job.layers),
  enabled: job.enabled,
  next_run: job.next_run === null ? null : Date.parse(job.next_run),
});

type JobFilter = Partial<Pick<Job, 'id' | 'name' | 'schedule'>>;
const jobs = (db: Knex, filter: JobFilter = {}) => db('jobs').where(equalTo(filter));

/** A job waits for its own run to end, so a slow one never piles up. */
const idle = (db: Knex, filter?: JobFilter) => jobs(db, filter).whereNotIn('id', runsUnderWay(db).select('job_id'));

async function checkName(trx: Knex, name: string, id: string): Promise<void> {
  if (await jobs(trx, { name }).whereNot({ id }).first('id'))
    throw new InputError('conflict', `name: a schedule is already called "${safeText(name, 200)}"`);
}

export class JobRepository {
  constructor(private readonly database: Database) {}

  create(job: PlannedJob): Promise<Job> {
    const row = { ...columnsOf(job), id: randomUUID(), created_at: Date.now() };
    return this.database.write(async (trx) => {
      await checkName(trx, job.name, row.id);
      return jobOf((await trx('jobs').insert(row).returning('*'))[0]);
    }, 'jobs');
  }

  /** Oldest first. */
  list({ limit, offset }: Paging): Promise<Page<Job>> {
    return this.database.read(async (db) => ({
      total: await countOf(jobs(db)),
      rows: (await jobs(db).orderBy('position').limit(limit).offset(offset)).map(jobOf),
    }));
  }

  async find(filter: Pick<Job, 'id'> | Pick<Job, 'name'>): Promise<Job | undefined> {
    const row = await this.database.read(async (db) => jobs(db, filter).first());
    return row && jobOf(row);
  }

  /** `change` is called under the lock, so it never writes back a `next_run` that has just been claimed. */
  update(id: string, change: (job: Job) => PlannedJob): Promise<Job | undefined> {
    return this.database.write(async (trx) => {
      const row = await jobs(trx, { id }).first();
      if (!row) return undefined;
      const changed = change(jobOf(row));
      await checkName(trx, changed.name, id);
      return jobOf((await jobs(trx, { id }).update(columnsOf(changed)).returning('*'))[0]);
    }, 'jobs');
  }

  /** False when there is no such job. Its runs go with it, and their scans stay. */
  delete(id: string): Promise<boolean> {
    return this.database.write(async (trx) => (await jobs(trx, { id }).delete()) > 0, 'jobs');
  }

  /** Longest overdue first. */
  due(now: Date): Promise<{ id: string; schedule: string; due: Date }[]> {
    return this.database.read(async (db) => {
      const rows = await idle(db).where('next_run', '<=', now.getTime()).orderBy('next_run');
      return rows.map((row) => ({
        id: row.id,
        schedule: fromColumn(row.schedule),
        due: new Date(Number(row.next_run)),
      }));
    });
  }

  /** Starts the run that was due and moves the job on to `next`, for exactly one caller however many try. */
  claim(job: { id: string; schedule: string; due: Date }, next: Date | null): Promise<StartedJob | undefined> {
    const unchanged = (db: Knex) =>
      idle(db, { id: job.id, schedule: job.schedule }).where({ next_run: job.due.getTime() });
    return this.begin(unchanged, { next_run: next?.getTime() ?? null });
  }

  /** Starts a run outside the schedule, which stays as it is. */
  start(id: string): Promise<StartedJob | undefined> {
    return this.begin((db) => jobs(db, { id }));
  }

  private begin(chosen: (db: Knex) => Knex.QueryBuilder, columns = {}): Promise<StartedJob | undefined> {
    return this.database.write(async (trx) => {
      const last_run = Date.now();
      const [row] = await chosen(trx)
        .update({ ...columns, last_run })
        .returning('*');
      return row && { job: jobOf(row), run: await beginRun(trx, row.id, last_run) };
    }, 'jobs');
  }
}
