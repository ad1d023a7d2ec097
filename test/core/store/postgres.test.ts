import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { reserveInsertionTimes } from '../../../core/store/insertion-clock.js';
import { driverUrl, printableUrl } from '../../../core/store/postgres-url.js';
import { openDatabase, openStore } from '../../../core/store/store.js';
import { createDatabase, HAS_POSTGRES, ownDatabase, query } from '../../support/postgres.js';
import { scanWith } from '../../support/scans.js';

const LOCAL = { key_id: null, labels: {} };

it.each([
  ['postgres://svc:sesame@db:5432/svc', 'postgres://svc@db:5432/svc'],
  ['postgresql://svc:ses@me@db/svc?sslmode=require', 'postgresql://svc@db/svc'],
  ['postgres:///svc?user=a@b&password=sesame', 'postgres:///svc'],
])('prints %s without its password', (url, printed) => expect(printableUrl(url)).toBe(printed));

it.each([
  'mysql://u:sesame@db/x',
  'postgres://u:1/sesame@db/x',
  'postgres://u:1?sesame@db/x',
  'postgres://u:a#sesame@db',
  'postgres://u:%ffsesame@db/x',
])('refuses %s without repeating it', (url) =>
  expect(() => printableUrl(url)).toThrow(/^(?!.*sesame).*percent-encoded/),
);

it.each([
  ['postgres://u:a%2Fb c@db/x', 'postgres://u:a%2Fb%20c@db/x'],
  ['postgres://db/x?sslmode=require&a=b', 'postgres://db/x?sslmode=verify-full&a=b'],
  ['postgres://db/x?sslmode=require&uselibpqcompat=true', 'postgres://db/x?sslmode=require&uselibpqcompat=true'],
])('hands %s to the driver as %s', (url, handed) => expect(driverUrl(url)).toBe(handed));

describe.skipIf(!HAS_POSTGRES)('on PostgreSQL', () => {
  const tables = (url) => query(url, "select tablename from pg_tables where schemaname = 'public' order by 1");
  const newer = async (url) => {
    await (await openStore(url)).close();
    await query(url, 'insert into migrations values (999, 0)');
  };

  it.each([
    ['is not an svc database', '', (url) => query(url, 'create table migrations (name text)')],
    ['newer release', '', newer],
    ['needs UTF8', "template template0 encoding 'LATIN1' locale 'C'", () => {}],
  ])('refuses a database untouched: %s', async (message, options, make) => {
    const url = await ownDatabase(options);
    await make(url);
    const before = await tables(url);
    await expect(openStore(url)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
    expect(await tables(url)).toEqual(before);
  });

  it('names a certificate file that is missing', async () => {
    const opening = openStore(`${await ownDatabase()}?sslrootcert=/nonexistent/ca.pem`);
    await expect(opening).rejects.toThrow('needs the file /nonexistent/ca.pem');
  });

  it.concurrent('gives up on a server that falls silent, and goes on when it is back', async ({ onTestFinished }) => {
    const { url, drop } = await createDatabase();
    const { hostname, port } = new URL(url);
    const sockets = [];
    let silent = false;
    const relay = createServer((near) => {
      near.on('error', () => {});
      if (silent) return;
      const far = connect(Number(port), hostname).on('error', () => {});
      sockets.push(near.pipe(far), far.pipe(near));
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    const store = await openStore(Object.assign(new URL(url), { port: relay.address().port }).href);
    onTestFinished(() =>
      store
        .close()
        .then(drop)
        .finally(() => relay.close()),
    );

    silent = true;
    for (const socket of sockets) socket.pause();
    await expect(store.intelligence.revision()).rejects.toThrow('The database has stopped answering');
    silent = false;
    for (const socket of sockets) socket.resume();
    await expect(store.intelligence.revision()).resolves.toMatchObject({ source: 'database' });
  });

  it.concurrent('waits for work that is only slow', async ({ onTestFinished }) => {
    const { url, drop } = await createDatabase();
    const database = await openDatabase(url);
    onTestFinished(() => database.close().then(drop));
    expect(await database.select('select 1 as done from pg_sleep(6)')).toEqual([{ done: 1 }]);
  });

  it('stores a scan during an import, and exports it only once nothing can come before it', async () => {
    const url = await ownDatabase();
    const [store, importer] = [await openStore(url), await openDatabase(url)];
    onTestFinished(async () => void (await Promise.all([store.close(), importer.close()])));
    const exported = async () => {
      const ids = [];
      for await (const { scan } of store.exports.records({ kinds: ['scan'] })) ids.push(scan.scan_id);
      return ids;
    };
    await store.scans.save([scanWith({ scan_id: 'before' })], LOCAL);
    await importer.write(async (trx) => {
      await reserveInsertionTimes(trx, 100_000);
      await store.scans.save([scanWith({ scan_id: 'during' })], LOCAL);
      expect(await exported()).toEqual(['before']);
    }, 'intelligence');
    expect(await exported()).toEqual(['before', 'during']);
  });
});
