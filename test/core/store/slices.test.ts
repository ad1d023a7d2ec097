import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { ScanRepository } from '../../../core/store/scans.js';
import { SLICE } from '../../../core/store/slices/format.js';
import { sliceScans } from '../../../core/store/slices/upkeep.js';
import { openDatabase } from '../../../core/store/store.js';
import { newDatabase, sql } from '../../support/database.js';
import { scanWith } from '../../support/scans.js';

const LOCAL = { key_id: null, labels: {} };
const few = (...values) => fc.constantFrom(...values);

async function opened(path) {
  const database = await openDatabase(path);
  onTestFinished(() => database.close());
  return { database, scans: new ScanRepository(database) };
}

const has = (record, wanted = {}) => Object.entries(wanted).every(([name, value]) => record[name] === value);

function plainFilter(
  stored,
  { labels, search = '', since = 0, until = 999, min_risk_score = 0, confined_to, ...equal },
) {
  return stored
    .filter((scan) => has(scan, equal) && has(scan.labels, labels) && scan.risk_score >= min_risk_score)
    .filter(({ inventory, key_id }) => confined_to === undefined || !inventory || key_id === confined_to)
    .filter(({ skill_name }) => skill_name.toLowerCase().includes(search.toLowerCase()))
    .filter(({ created_at }) => created_at >= since && created_at < until)
    .reverse()
    .sort((a, b) => b.created_at - a.created_at)
    .map(({ scan_id }) => scan_id);
}

it('counts and pages as a plain filter does: with no slices, with some, and after pruning', async () => {
  const path = await newDatabase();
  const { database, scans } = await opened(path);
  const columns = {
    verdict: few('CLEAN', 'CAUTION'),
    kind: few('skill', 'hook'),
    content_hash: few('c1', 'c2'),
    labels: fc.dictionary(few('x', 'xx', 'y'), few('1', '1', '1\n1', '","x":"1'), { noNullPrototype: true }),
  };
  const made = fc.record({
    ...columns,
    key_id: few('k', 'k"', null),
    inventory: few(undefined, 'machine'),
    skill_name: few('Ab', 'bC', 'c\nd'),
    risk_score: fc.nat(12),
    late: fc.nat(6),
  });
  // Times overlap from slice to slice, and one scan is stored long after it was made.
  let stored = fc
    .sample(made, { numRuns: 250, seed: 1 })
    .map(({ late, ...fields }, n) =>
      scanWith({ ...fields, scan_id: `${n}`, created_at: n === 150 ? 3 : (n >> 2) + late }),
    );
  await scans.save(stored, LOCAL);
  const asked = {
    ...columns,
    key_id: few('k', 'k"'),
    confined_to: few('k', 'other'),
    search: few('a', 'B', 'c\n', 'n'),
    min_risk_score: fc.nat(13),
    since: fc.nat(40),
    until: fc.nat(80),
  };
  const filters = fc
    .subarray(Object.keys(asked), { maxLength: 4 })
    .chain((keys) => fc.record(Object.fromEntries(keys.map((key) => [key, asked[key]]))));
  const property = fc.asyncProperty(filters, few(1, 10), few(0, 0, 3, 20, 60), async (filter, limit, offset) => {
    const ids = plainFilter(stored, filter);
    const { total, rows } = await scans.list({ ...filter, limit, offset });
    expect([total, rows.map(({ scan_id }) => scan_id)]).toEqual([ids.length, ids.slice(offset, offset + limit)]);
  });
  await fc.assert(property, { numRuns: 60 });

  await Promise.all([sliceScans(database, 12), sliceScans((await opened(path)).database, 12)]);
  expect(await sql(path, 'select last from scan_slices')).toHaveLength(20);
  await fc.assert(property, { numRuns: 150 });

  await scans.prune(4);
  stored = stored.filter(({ created_at }) => created_at >= 4);
  await sliceScans(database, 40);
  await fc.assert(property, { numRuns: 60 });
});

it('makes a slice as scans are stored and on opening, and leaves nothing of a pruned scan in one', async () => {
  const path = await newDatabase();
  const { scans } = await opened(path);
  const made = Array.from({ length: SLICE + 1 }, (_, n) =>
    scanWith({ scan_id: `${n}`, skill_name: `name-${n}.`, created_at: n, findings: [] }),
  );
  const held = async () => JSON.stringify(await sql(path, 'select terms from slice_fields'));
  await scans.save(made, { key_id: null, labels: { x: '1' } });
  expect(await held()).toContain('name-0.');
  await sql(path, 'delete from scan_slices');
  await opened(path);
  expect(await held()).toContain('name-0.');

  await scans.prune(1);
  expect(await held()).not.toContain('name-0.');
  expect(await held()).toContain(`name-${SLICE}.`);
  const { total, rows } = await scans.list({ labels: { x: '1' }, search: 'NAME', limit: 1, offset: 0 });
  expect([total, rows[0].scan_id]).toEqual([SLICE, `${SLICE}`]);
});
