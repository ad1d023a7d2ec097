import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { BIN, SERVER_URL } from './postgres-found.js';

export { HAS_POSTGRES, HAS_POSTGRES_PROGRAMS } from './postgres-found.js';

/** Runs one statement on a connection of its own, and gives the rows. */
export async function query(url, sql, values = []) {
  const { default: pg } = await import('pg');
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** A new, empty database on the server of SVC_TEST_DATABASE_URL. */
export async function createDatabase(options = '') {
  const name = `svc_test_${randomUUID().replaceAll('-', '')}`;
  await query(SERVER_URL, `create database ${name} ${options}`);
  const url = Object.assign(new URL(SERVER_URL), { pathname: name }).href;
  return { url, drop: async () => void (await query(SERVER_URL, `drop database if exists ${name} with (force)`)) };
}

/** The URL of an empty database that lasts for one test. */
export async function ownDatabase(options = '') {
  const { url, drop } = await createDatabase(options);
  onTestFinished(drop);
  return url;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
function runner(cwd) {
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (user.uid) execFileSync('chown', ['postgres', cwd]);
  return (program, ...args) => promisify(execFile)(join(BIN, program), args, { cwd, ...user });
}

/** A running server on loopback that lasts for one test, and that the test may stop. `immediate` is a crash. */
export async function ownCluster() {
  const folder = mkdtempSync(join(tmpdir(), 'svc-postgres-'));
  const run = runner(folder);
  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`;
  const cluster = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start: () => run('pg_ctl', 'start', '-D', 'data', '-l', 'log', '-w', '-o', settings),
    stop: (mode = 'fast') => run('pg_ctl', 'stop', '-D', 'data', '-w', '-m', mode),
    async restart(mode = 'fast') {
      await cluster.stop(mode);
      await cluster.start();
    },
  };
  onTestFinished(async () => {
    if (existsSync(join(folder, 'data/postmaster.pid'))) await cluster.stop('immediate');
    rmSync(folder, { recursive: true, force: true });
  });
  await run('initdb', '-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  await cluster.start();
  return cluster;
}
