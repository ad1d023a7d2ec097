import { describe, expect, it } from 'vitest';
import { HAS_POSTGRES_PROGRAMS, ownCluster, query } from '../support/postgres.js';
import { eventually, ownWorker, submitJob } from '../support/queue.js';
import { receiver } from '../support/receiver.js';
import { ownServer } from '../support/server.js';
import { MALICIOUS_SKILL, skillText } from '../support/svc.js';

const JOBS = 1000;
const SENDERS = 8;
const isMalicious = (index) => index % 20 === 0;

describe.skipIf(!HAS_POSTGRES_PROGRAMS)('the queue (needs SVC_TEST_DATABASE_URL and pg_ctl)', () => {
  it('stores each of 1,000 jobs once, although a worker is killed and PostgreSQL crashes', async () => {
    const [cluster, hook] = await Promise.all([ownCluster(), receiver()]);
    const count = async (rows) => Number((await query(cluster.url, `select count(*) from ${rows}`))[0].count);
    const server = await ownServer({ SVC_DATABASE_URL: cluster.url });
    const send = async (_, first) => {
      for (let index = first; index < JOBS; index += SENDERS) {
        const content = isMalicious(index) ? MALICIOUS_SKILL : skillText(`skill-${index}`);
        await submitJob(server, { content, labels: { index: String(index) } });
      }
    };
    await Promise.all(Array.from({ length: SENDERS }, send));

    const env = { SVC_DATABASE_URL: cluster.url, SVC_WEBHOOK_URL: hook.url };
    const [victim, survivor] = await Promise.all([ownWorker(env), ownWorker(env)]);
    await eventually(async () => expect(await count('scans')).toBeGreaterThan(50));
    // A post that its sender did not live to record is rightly repeated, so the kill waits for a moment with none.
    await eventually(async () => {
      victim.signal('SIGSTOP');
      const posting = await count('svc_delivery_queue.jobs where locked_by is not null');
      if (posting > 0) victim.signal('SIGCONT');
      expect(posting).toBe(0);
    });
    expect(await victim.signal('SIGKILL')).toBe('SIGKILL');
    await eventually(async () => expect(await count('scans')).toBeGreaterThan(200));
    await cluster.restart('immediate');
    expect(await count('scans')).toBeLessThan(JOBS);

    const unfinished = ['scan_jobs where ended_at is null', 'svc_scan_queue.jobs', 'svc_delivery_queue.jobs'];
    for (const rows of unfinished) await eventually(async () => expect(await count(rows), rows).toBe(0), 100_000);
    expect(await count('scan_jobs join scans using (scan_id) where complete and content is null')).toBe(JOBS);
    expect([await count('scans'), await count('(select distinct labels from scans) as each')]).toEqual([JOBS, JOBS]);
    expect(await count('scan_jobs where attempts > 1')).toBeGreaterThan(0);
    expect((await server.request('GET', '/analytics/overview')).text).toContain(`"total_scans":${JOBS}`);
    const posted = hook.requests.map(({ body }) => Number(JSON.parse(body).labels.index));
    expect(posted.sort((a, b) => a - b)).toEqual([...Array(JOBS).keys()].filter(isMalicious));

    expect(await survivor.signal('SIGTERM')).toBe(0);
    const lines = survivor.log().trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).message)).toContain('Freed the jobs of processes that fell silent');
  }, 180_000);
});
