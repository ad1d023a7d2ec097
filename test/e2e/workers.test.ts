import { expect, it, vi } from 'vitest';
import { ownServer } from '../support/server.js';
import { skillText } from '../support/svc.js';

const PATIENTLY = { timeout: 60_000, interval: 200 };

it('serves one port from several processes, replaces a dead one, and stops them all', async () => {
  const server = await ownServer({}, ['--workers', '2']);
  const started = () =>
    [...server.log().matchAll(/"pid":(\d+),"slot":(\d)/g)].map(([, pid, slot]) => ({ pid: Number(pid), slot }));
  await vi.waitFor(() => expect(started()).toHaveLength(2), PATIENTLY);
  const scanMany = async () => {
    const options = { body: { content: skillText('a') }, headers: { Connection: 'close' } };
    const replies = await Promise.all(Array.from({ length: 20 }, () => server.request('POST', '/scan', options)));
    expect(replies.map(({ status }) => status)).toEqual(Array(20).fill(200));
  };
  await scanMany();

  process.kill(started()[0].pid, 'SIGKILL');
  await vi.waitFor(() => expect(started().map(({ slot }) => slot)).toEqual(['0', '1', '0']), PATIENTLY);
  await scanMany();
  expect((await server.request('GET', '/scans')).headers['x-total-count']).toBe('40');

  expect((await server.request('GET', '/metrics')).text).toMatch(/^svc_scans_queued\{pid="\d+"\} 0$/m);

  const taken = server.svc(['serve', '--workers', '2', '--port', new URL(server.url).port]);
  expect([taken.status, taken.stderr.match(/the port is in use/g)?.length]).toEqual([2, 1]);

  expect(await server.signal('SIGTERM')).toBe(0);
  for (const { pid } of started()) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

it('lets four processes write at once, with no lock reaching a client', async () => {
  const server = await ownServer({}, ['--workers', '4']);
  await vi.waitFor(() => expect(server.log().match(/"slot":\d/g)).toHaveLength(4), PATIENTLY);
  const statuses = new Set();
  async function client(_, index) {
    for (let sent = 0; sent < 10; sent++) {
      const [path, body] =
        index % 8 ? ['/scan', { content: skillText('a') }] : ['/campaigns', { name: `${index}-${sent}` }];
      statuses.add((await server.request('POST', path, { body })).status);
    }
  }
  await Promise.all(Array.from({ length: 32 }, client));
  expect(statuses).toEqual(new Set([200, 201]));
  expect((await server.request('GET', '/analytics/overview')).json.total_scans).toBe(280);
  expect(await server.signal('SIGTERM')).toBe(0);
});
