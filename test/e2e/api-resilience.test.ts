import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it } from 'vitest';
import { databaseEnv, lockScans, sql } from '../support/database.js';
import { fixturePlugin } from '../support/host.js';
import { ownServer } from '../support/server.js';
import { MALICIOUS_SKILL, skillText } from '../support/svc.js';

const SVC_PLUGINS = fixturePlugin('faulty.mjs');
const PATIENTLY = { timeout: 30_000 };

/** The skill's name tells the plugin how to behave. */
const faulty = (server, name) =>
  server.request('POST', '/scan', { body: { content: skillText(name), layers: ['faulty'] } });
const queued = (server, count) =>
  expect
    .poll(async () => (await server.request('GET', '/metrics')).text, PATIENTLY)
    .toContain(`svc_scans_queued ${count}`);

it('answers health and bounds the queue while a plugin loops, and then goes on', async () => {
  const server = await ownServer({ SVC_PLUGINS, SVC_SCAN_LAYER_TIMEOUT: '2', SVC_API_QUEUE_SIZE: '1' });
  const stuck = faulty(server, 'loops');
  await queued(server, 1);
  expect((await server.request('GET', '/health')).status).toBe(200);
  expect(await faulty(server, 'sound')).toMatchObject({ status: 503, headers: { 'retry-after': '2' } });

  const { verdict, coverage } = (await stuck).json;
  expect([verdict, coverage.complete]).toEqual(['CAUTION', false]);
  expect(coverage.layers).toContainEqual({
    id: 'faulty',
    status: 'failed',
    reason: expect.stringContaining('SVC_SCAN_LAYER_TIMEOUT'),
  });
  expect((await faulty(server, 'sound')).json.verdict).toBe('CLEAN');
  expect((await server.request('GET', '/scans')).json).toHaveLength(2);
});

it('fails only the skill on which a plugin runs out of memory', async () => {
  const server = await ownServer({ SVC_PLUGINS, SVC_SCAN_WORKER_MEMORY: '128' });
  const skills = ['hoards', 'sound'].map((name) => ({ content: skillText(name), layers: ['faulty'] }));
  const { json } = await server.request('POST', '/scan/batch', { body: { skills } });
  expect(json.map(({ coverage }) => coverage.layers.find(({ id }) => id === 'faulty'))).toMatchObject([
    { status: 'failed', reason: expect.stringContaining('SVC_SCAN_WORKER_MEMORY') },
    { status: 'ran' },
  ]);
});

it('finishes and stores a scan that is under way at SIGTERM, and waits for no silent client', async () => {
  const server = await ownServer({ SVC_PLUGINS, SVC_SCAN_LAYER_TIMEOUT: '1', SVC_API_SHUTDOWN_TIMEOUT: '600' });
  await once(connect(Number(new URL(server.url).port), '127.0.0.1').resume(), 'connect');
  const underWay = faulty(server, 'hangs');
  await queued(server, 1);
  expect(await server.signal('SIGTERM')).toBe(0);
  const { status, json } = await underWay;
  expect([status, await sql(server.database, 'select scan_id from scans')]).toEqual([200, [{ scan_id: json.scan_id }]]);
});

it('gives up on a stuck scan when the time for a shutdown is over', async () => {
  const server = await ownServer({ SVC_PLUGINS, SVC_SCAN_LAYER_TIMEOUT: '600', SVC_API_SHUTDOWN_TIMEOUT: '0.2' });
  const stuck = faulty(server, 'hangs').catch(({ code }) => code);
  await queued(server, 1);
  expect([await server.signal('SIGTERM'), await stuck]).toEqual([0, 'ECONNRESET']);
});

it('gives no scan id while the database is locked, and still reads', async () => {
  const server = await ownServer();
  const scan = () => server.request('POST', '/scan', { body: { content: MALICIOUS_SKILL } });
  const unlock = await lockScans(server.database);
  const waiting = scan();
  await queued(server, 1);
  expect((await server.request('GET', '/scans')).status).toBe(200);
  const { status, headers, json } = await waiting;
  await unlock();
  expect([status, headers['retry-after'], json]).toEqual([503, '2', { detail: expect.stringContaining('locked') }]);
  expect((await scan()).status).toBe(200);
  expect((await server.request('GET', '/scans')).json).toHaveLength(1);
});

it('has every answered scan after kill -9 under load', async () => {
  const server = await ownServer();
  const answered = [];
  async function client() {
    for (let sent = 0; sent < 30; sent++) {
      const { json } = await server.request('POST', '/scan', { body: { content: MALICIOUS_SKILL } });
      if (answered.push(json) === 30) await server.signal('SIGKILL');
    }
  }
  const clients = await Promise.allSettled(Array.from({ length: 6 }, client));
  expect(clients.map(({ status }) => status)).toContain('rejected');
  expect(answered.length).toBeGreaterThanOrEqual(30);

  const restarted = await ownServer({ ...databaseEnv(server.database) });
  for (const scan of answered) expect((await restarted.request('GET', `/scan/${scan.scan_id}`)).json).toEqual(scan);
});
