import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { builtInIntelligence } from '../../../core/intel/built-in.js';
import { signatureKey } from '../../../core/intel/keys.js';
import { SEED } from '../../../core/intel/seed.js';
import { SqliteDatabase } from '../../../core/store/sqlite.js';
import { openStore } from '../../../core/store/store.js';
import { StoreUnavailable } from '../../../core/store/store-unavailable.js';
import { findingWith, scanWith } from '../../support/scans.js';
import { tempFolder } from '../../support/temp-folder.js';

const LOCAL = { key_id: null, labels: {} };
const PAGE = { limit: 10, offset: 0 };

function closing(resource) {
  onTestFinished(async () => void (await resource.close()));
  return resource;
}

async function fresh() {
  const path = join(tempFolder(), 'svc.db');
  const store = closing(await openStore(path));
  return { path, store, sqlite: closing(new Sqlite(path)) };
}

const count = (sqlite, table) => sqlite.prepare(`select count(*) from ${table}`).pluck().get();

describe('opening', () => {
  it.each([
    ['is not an svc database', (path) => new Sqlite(path).exec('create table notes (text)').close()],
    ['is not an svc database', (path) => new Sqlite(path).exec('pragma application_id = 7').close()],
    [
      'newer release',
      async (path) => {
        await (await openStore(path)).close();
        new Sqlite(path).exec('insert into migrations values (999, 0)').close();
      },
    ],
  ])('refuses a file untouched: %s', async (message, make) => {
    const path = join(tempFolder(), 'svc.db');
    await make(path);
    const before = readFileSync(path);
    await expect(openStore(path)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  it.each(['notes.txt', 'notes.txt/svc.db', 'folder'])('names %s, which cannot be a database', async (name) => {
    const path = join(tempFolder({ 'notes.txt': 'Some notes.\n'.repeat(50), 'folder/a': '' }), name);
    await expect(openStore(path)).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(path) });
  });

  it('answers as the built-in intelligence does', async () => {
    const { intelligence } = (await fresh()).store;
    const keys = [...Array.from({ length: 1200 }, (_, n) => `domain:${n}.test`), ...SEED.signatures.map(signatureKey)];
    const handles = [SEED.publishers[0].handle.toUpperCase(), 'nobody\0'];
    expect(await intelligence.lookup(keys)).toEqual(await builtInIntelligence().lookup(keys));
    expect(await intelligence.publishers(handles)).toEqual(await builtInIntelligence().publishers(handles));
    expect(await intelligence.patterns()).toEqual([]);
  });

  it("seeds a new release's records, and not those that were deleted or switched off", async () => {
    const { path, store, sqlite } = await fresh();
    const [deleted, disabled, added] = SEED.signatures;
    sqlite.prepare('delete from signatures where id in (?, ?)').run(deleted.id, added.id);
    sqlite.prepare('delete from seeded where id = ?').run(added.id);
    sqlite.prepare('update signatures set enabled = 0 where id = ?').run(disabled.id);
    const before = await store.intelligence.revision();
    const { intelligence } = closing(await openStore(path));
    expect(await intelligence.lookup([deleted, disabled, added].map(signatureKey))).toMatchObject([added]);
    expect((await intelligence.revision()).id).not.toBe(before.id);
  });
});

describe('scans', () => {
  it('reads back any text, and stores none that PostgreSQL would refuse', async () => {
    const { store, sqlite } = await fresh();
    const texts = fc.string({ unit: fc.constantFrom('\0', '\ud800', '\udc00', '\\', '"', "'", '?', 'u', 'é', '\n') });
    let serial = 0;
    const property = fc.asyncProperty(texts, async (text) => {
      const findings = [findingWith({ evidence: [text] })];
      const indicators = [{ type: 'url', value: text, file: text, line: 1 }];
      const scan = scanWith({ scan_id: `${serial++}`, target: text, skill_name: text, findings, indicators });
      const origin = { key_id: 'key-1', labels: { [text]: scan.scan_id + text } };
      await store.scans.save([scan], origin);
      expect(await store.scans.get(scan.scan_id)).toEqual({ ...scan, ...origin });
      expect((await store.scans.list({ ...PAGE, ...origin })).rows).toMatchObject([{ target: text }]);
    });
    await fc.assert(property, { numRuns: 40 });
    const cells = sqlite.prepare('select * from scans join scan_details on scan = added').raw().all();
    expect(cells.join()).not.toMatch(/[\0\ufffd]/);
  });

  it('filters and pages, newest first', async () => {
    const { scans } = (await fresh()).store;
    const clean = scanWith({ scan_id: 'b', created_at: 3, verdict: 'CLEAN', risk_score: 0, content_hash: 'c2' });
    await scans.save([scanWith({ scan_id: 'a', created_at: 1 }), clean], { key_id: 'k', labels: { x: '1', y: '2' } });
    await scans.save([scanWith({ scan_id: 'c', created_at: 1 })], { key_id: null, labels: { x: '1' } });
    const found = async (query) => {
      const { total, rows } = await scans.list({ ...PAGE, ...query });
      return total + rows.map(({ scan_id }) => scan_id).join('');
    };
    expect(await found({})).toBe('3bca');
    expect(await found({ limit: 1, offset: 1 })).toBe('3c');
    expect(await found({ verdict: 'CLEAN' })).toBe('1b');
    expect(await found({ min_risk_score: 90 })).toBe('2ca');
    expect(await found({ key_id: 'k', content_hash: 'c1' })).toBe('1a');
    expect(await found({ labels: { x: '1', y: '2' } })).toBe('2ba');
  });

  it('pages a label that very many scans have', async () => {
    const { scans } = (await fresh()).store;
    const many = Array.from({ length: 20_001 }, (_, n) => scanWith({ scan_id: `${n}`, created_at: n, findings: [] }));
    await scans.save(many, { key_id: null, labels: { x: '1' } });
    await scans.save([scanWith({ created_at: 30_000 })], { key_id: null, labels: { x: '2' } });
    const page = await scans.list({ limit: 1, offset: 0, labels: { x: '1' } });
    expect(page).toMatchObject({ total: 20_001, rows: [{ scan_id: '20000' }] });
  });

  it('stores none of a batch that fails', async () => {
    const { scans } = (await fresh()).store;
    const batch = Array.from({ length: 501 }, (_, n) => scanWith({ scan_id: `${n % 500}` }));
    await expect(scans.save(batch, LOCAL)).rejects.toThrow('UNIQUE');
    expect((await scans.list(PAGE)).total).toBe(0);
  });

  it('prunes old scans with their details and labels, and keeps the totals', async () => {
    const { store, sqlite } = await fresh();
    const scans = Array.from({ length: 2101 }, (_, n) => scanWith({ scan_id: `${n}`, created_at: n }));
    await store.scans.save(scans, { key_id: null, labels: { x: '1' } });
    const totals = () => sqlite.prepare('select * from hourly_scans').all();
    const before = totals();
    expect(await store.scans.prune(2100)).toBe(2100);
    expect(['scans', 'scan_details', 'scan_labels'].map((table) => count(sqlite, table))).toEqual([1, 1, 1]);
    expect(before).not.toEqual([]);
    expect(totals()).toEqual(before);
  });
});

it('keeps keys, and still counts a revoked one', async () => {
  const { keys } = (await fresh()).store;
  expect(await keys.any()).toBe(false);
  const key = await keys.create({ id: 'key-1', name: 'ci\0', role: 'scanner', key_hash: 'ab' });
  expect(key).toMatchObject({ name: 'ci\0', is_active: 1, last_used: null });
  expect(await keys.setRole('key-1', 'admin')).toEqual({ ...key, role: 'admin' });
  await keys.touch('key-1');
  expect([await keys.revoke('key-1'), await keys.revoke('key-2'), await keys.any()]).toEqual([true, false, true]);
  expect(await keys.byHash('ab')).toMatchObject({ is_active: 0, last_used: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect(await keys.setRole('key-2', 'admin')).toBeUndefined();
  expect(await keys.list()).toHaveLength(1);
});

it('lists the audit log newest first', async () => {
  const { audit } = (await fresh()).store;
  const event = { actor: 'k', action: 'a', resource: '/\0', outcome: 'denied', ip: null, request_id: null };
  for (const action of ['a', 'b', 'a']) await audit.append({ ...event, action });
  const rows = [3, 1].map((id) => ({ ...event, id, timestamp: expect.stringMatching(/Z$/) }));
  expect(await audit.list({ ...PAGE, action: 'a' })).toEqual({ total: 2, rows });
});

describe('a database in trouble', () => {
  it('waits for a lock while reads and timers go on', async () => {
    const { store, sqlite } = await fresh();
    sqlite.exec('begin immediate');
    const saving = store.scans.save([scanWith()], LOCAL);
    await sleep(30);
    expect(await store.scans.get('scan-1')).toBeUndefined();
    sqlite.exec('commit');
    await saving;
    expect(await store.scans.get('scan-1')).toBeDefined();
  });

  it('gives up on a lock that stays, before any work has run', async () => {
    const { path, sqlite } = await fresh();
    sqlite.exec('begin immediate');
    const writing = closing(new SqliteDatabase(path, 20)).write(async () => 'ran');
    await expect(writing).rejects.toThrow('locked by another process');
  });

  it.each([
    ['max_page_count = 1', 'The database cannot grow: the disk is full'],
    ['query_only = 1', 'The database is read-only'],
  ])('says why it cannot write under %s, and still reads', async (pragma, message) => {
    const database = closing(new SqliteDatabase((await fresh()).path));
    await database.read(async (db) => db.raw(`pragma ${pragma}`));
    const row = { timestamp: 0, action: 'x'.repeat(1e6), outcome: '' };
    const error = await database.write(async (trx) => trx('audit').insert(row)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(StoreUnavailable);
    expect(error.message).toBe(message);
    expect(await database.read(async (db) => db('audit'))).toEqual([]);
  });
});
