import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ownServer } from '../support/server.js';
import { ROOT, skillText, svc } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const EXAMPLE = join(ROOT, 'examples/deployment');
const read = (name) => readFileSync(join(EXAMPLE, name), 'utf8');

/** The arguments of a unit's command, with the example's folder for /etc/svc. */
const argumentsOf = (unit) =>
  /^ExecStart=svc (.*)$/m
    .exec(read(unit))[1]
    .split(' ')
    .map((word) => word.replace('/etc/svc', EXAMPLE));

const ENV = Object.fromEntries([...read('svc.env').matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
const FROM_PROXY = { Host: 'svc.example.com', 'X-Forwarded-For': '198.51.100.9, 203.0.113.5' };

function deployed(env = {}) {
  const [command, ...flags] = argumentsOf('svc.service');
  expect(command).toBe('serve');
  const database = join(tempFolder({}), 'svc.db');
  const { SVC_DATABASE_URL: _, ...secrets } = ENV;
  return ownServer({ ...secrets, SVC_DB_PATH: database, SVC_RATE_LIMIT_RPM: '', ...env }, flags);
}

it('serves behind the proxy, and believes only the address that the proxy adds', async () => {
  const { request } = await deployed({ SVC_API_KEYS: 'a'.repeat(64) });
  const scan = { headers: FROM_PROXY, body: { content: skillText('hello') } };
  expect((await request('POST', '/scan', scan)).json.verdict).toBe('CLEAN');
  expect((await request('POST', '/scan', { ...scan, key: 'wrong' })).status).toBe(403);
  expect((await request('GET', '/audit')).json).toMatchObject([{ action: 'auth.refused', ip: '203.0.113.5' }]);
});

it('refuses what comes through the proxy while the environment file has no key', async () => {
  const { request } = await deployed();
  expect((await request('GET', '/scans', { key: null, headers: FROM_PROXY })).status).toBe(403);
});

it("takes the worker's arguments and settings, and asks for PostgreSQL", () => {
  expect(svc(argumentsOf('svc-worker.service'), { env: ENV })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^svc: svc worker needs PostgreSQL[^\n]*\n$/),
  });
});
