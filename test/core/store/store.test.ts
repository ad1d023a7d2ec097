import { randomBytes } from 'node:crypto';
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
import { lockScans, newDatabase, ON_POSTGRES, sql } from '../../support/database.js';
import { actWith, findingWith, scanWith } from '../../support/scans.js';
import { tempFolder } from '../../support/temp-folder.js';

const LOCAL = { key_id: null, labels: {} };
const PAGE = { limit: 10, offset: 0 };

function closing(resource) {
  onTestFinished(async () => void (await resource.close()));
  return resource;
}

async function fresh() {
  const path = await newDatabase();
  return { path, store: closing(await openStore(path)) };
}

const count = async (path, table) => (await sql(path, `select * from ${table}`)).length;
const onSqlite = it.skipIf(ON_POSTGRES);

describe('opening', () => {
  onSqlite.each([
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

  onSqlite.each(['notes.txt', 'notes.txt/svc.db', 'folder'])('names %s, which cannot be a database', async (name) => {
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
    const { path, store } = await fresh();
    const [deleted, disabled, added] = SEED.signatures;
    await sql(path, `delete from signatures where id in ('${deleted.id}', '${added.id}')`);
    await sql(path, `delete from seeded where id = '${added.id}'`);
    await sql(path, `update signatures set enabled = false where id = '${disabled.id}'`);
    const before = await store.intelligence.revision();
    const { intelligence } = closing(await openStore(path));
    expect(await intelligence.lookup([deleted, disabled, added].map(signatureKey))).toMatchObject([added]);
    expect((await intelligence.revision()).id).not.toBe(before.id);
  });
});

describe('scans', () => {
  it('reads back any text, and stores none that PostgreSQL would refuse', async () => {
    const { path, store } = await fresh();
    const texts = fc.string({ unit: fc.constantFrom('\0', '\ud800', '\udc00', '\\', '"', "'", '?', 'u', 'é', '\n') });
    let serial = 0;
    const property = fc.asyncProperty(texts, async (text) => {
      const findings = [findingWith({ evidence: [text] })];
      const indicators = [{ type: 'url', value: text, file: text, line: 1 }];
      const short = text.slice(0, 240);
      const acts = [
        actWith({ kind: 'sends', value: short, what: text, file: text, trigger: text, consent: 'hidden' }),
        ...[true, false].map((pinned) => actWith({ kind: 'installs', value: null, from: 'config', pinned })),
      ];
      const scan = scanWith({ scan_id: `${serial++}`, target: text, skill_name: text, findings, indicators, acts });
      const origin = { key_id: 'key-1', labels: { [text]: scan.scan_id + text } };
      await store.scans.save([scan], origin);
      expect(await store.scans.get(scan.scan_id)).toEqual({ ...scan, ...origin });
      expect((await store.scans.list({ ...PAGE, ...origin })).rows).toMatchObject([{ target: text }]);
    });
    await fc.assert(property, { numRuns: 40 });
    const cells = (await sql(path, 'select * from scans join scan_details on scan = added')).flatMap(Object.values);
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

  it('stores saves that arrive together, and fails only the bad one', async () => {
    const { scans, analytics } = (await fresh()).store;
    const saves = ['a', 'b', 'a', 'c'].map((scan_id) => scans.save([scanWith({ scan_id })], LOCAL));
    const outcomes = (await Promise.allSettled(saves)).map(({ status }) => status);
    expect(outcomes).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
    expect(await analytics.verdictTotals({ from: 0, to: 1 })).toEqual([
      { verdict: 'MALICIOUS', count: 3, riskSum: 270 },
    ]);
  });

  it('takes saves from several connections at once, in any order of rules', async () => {
    const path = await newDatabase();
    const stores = (await Promise.all(Array.from({ length: 4 }, () => openStore(path)))).map(closing);
    const findings = ['A', 'B', 'C'].map((rule_id) => findingWith({ rule_id }));
    const saveMany = async ({ scans }, index) => {
      const ordered = index % 2 ? findings : findings.toReversed();
      for (let n = 0; n < 15; n++) await scans.save([scanWith({ scan_id: `${index}-${n}`, findings: ordered })], LOCAL);
    };
    await Promise.all(stores.map(saveMany));
    const counts = await stores[0].analytics.findingsBy('rule_id', { from: 0, to: 24 });
    expect(counts).toEqual(['A', 'B', 'C'].map((name) => ({ name, count: 60 })));
  });

  it('indexes values of any length, and tells those apart that differ only at the end', async () => {
    const { scans, signatures, campaigns, intelligence } = (await fresh()).store;
    const long = randomBytes(4000).toString('hex');
    await scans.save(
      ['a', 'b'].map((scan_id) => scanWith({ scan_id, target: long + scan_id })),
      LOCAL,
    );
    expect(await scans.isLatest('a')).toBe(true);
    const campaign = await campaigns.create({ name: long, total_skills_affected: 2 ** 40 });
    expect(campaign.total_skills_affected).toBe(2 ** 40);
    const { id, created_at, updated_at, ...fields } = SEED.signatures[0];
    const url = {
      pattern_type: 'ioc',
      ioc_type: 'url',
      pattern_value: `https://a.example/${'é'.repeat(400)}${long.slice(0, 1500)}`,
    };
    const { indicator_type: _, ...signature } = await signatures.create({
      ...fields,
      ...url,
      campaign_id: campaign.id,
    });
    expect(await intelligence.lookup([signatureKey(signature)])).toEqual([{ ...signature, campaign: long }]);
  });

  it('stores none of a batch that fails', async () => {
    const { scans } = (await fresh()).store;
    const batch = Array.from({ length: 501 }, (_, n) => scanWith({ scan_id: `${n % 500}` }));
    await expect(scans.save(batch, LOCAL)).rejects.toThrow(/unique/i);
    expect((await scans.list(PAGE)).total).toBe(0);
  });

  it('gives a rescan every act in order', async () => {
    const { store } = await fresh();
    const acts = Array.from({ length: 5000 }, (_, n) => actWith({ value: `h${5000 - n}.test` }));
    await store.scans.save([scanWith({ acts }), scanWith({ scan_id: 'other', content_hash: 'c2' })], LOCAL);
    const latest = [];
    for await (const scan of store.scans.latest()) latest.push(scan.acts);
    expect(latest).toEqual([acts, []]);
  });

  it('prunes old scans with their details and acts, and keeps the totals', async () => {
    const { path, store } = await fresh();
    const scans = Array.from({ length: 2101 }, (_, n) =>
      scanWith({ scan_id: `${n}`, created_at: n, acts: [actWith()] }),
    );
    await store.scans.save(scans, { key_id: null, labels: { x: '1' } });
    const totals = () => sql(path, 'select * from hourly_scans');
    const before = await totals();
    expect(await store.scans.prune(2100)).toBe(2100);
    for (const table of ['scans', 'scan_details', 'scan_acts']) expect(await count(path, table)).toBe(1);
    expect(before).not.toEqual([]);
    expect(await totals()).toEqual(before);
  });
});

it('keeps keys, and still counts a revoked one', async () => {
  const { keys } = (await fresh()).store;
  expect(await keys.any()).toBe(false);
  const key = await keys.create({ id: 'key-1', name: 'ci\0', role: 'scanner', key_hash: 'ab' });
  expect(key).toMatchObject({ name: 'ci\0', is_active: 1, last_used: null });
  expect(await keys.setRole('key-1', 'admin')).toEqual(key);
  await keys.touch('key-1');
  const revoked = await Promise.all([keys.revoke('key-1'), keys.revoke('key-1')]);
  expect(revoked.map(({ role, is_active }) => `${role} ${is_active}`).sort()).toEqual(['admin 0', 'admin 1']);
  expect([await keys.revoke('key-2'), await keys.any()]).toEqual([undefined, true]);
  expect(await keys.byHash('ab')).toMatchObject({ is_active: 0, last_used: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect(await keys.setRole('key-2', 'admin')).toBeUndefined();
  expect(await keys.list()).toHaveLength(1);
});

it('lists the audit log newest first', async () => {
  const { audit } = (await fresh()).store;
  const event = { actor: 'k', action: 'a', resource: '/\0', outcome: 'denied', ip: null, request_id: null };
  const details = { actor_name: 'ann', resource_name: null, changes: { old: null, new: { reason: '\0' } } };
  for (const action of ['a', 'b', 'a']) await audit.append({ ...event, ...details, action });
  const rows = [3, 1].map((id) => ({ ...event, ...details, id, timestamp: expect.stringMatching(/Z$/) }));
  expect(await audit.list({ ...PAGE, action: 'a' })).toEqual({ total: 2, rows });
});

describe('a database in trouble', () => {
  it('waits for a lock while reads and timers go on', async () => {
    const { path, store } = await fresh();
    const unlock = await lockScans(path);
    const saving = store.scans.save([scanWith()], LOCAL);
    await sleep(30);
    expect(await store.scans.get('scan-1')).toBeUndefined();
    await unlock();
    await saving;
    expect(await store.scans.get('scan-1')).toBeDefined();
  });

  onSqlite('gives up on a lock that stays, before any work has run', async () => {
    const { path } = await fresh();
    onTestFinished(await lockScans(path));
    const writing = closing(new SqliteDatabase(path, 20)).write(async () => 'ran');
    await expect(writing).rejects.toThrow('locked by another process');
  });

  onSqlite.each([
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
