import { expect, it, onTestFinished } from 'vitest';
import { ScanRepository } from '../../../core/store/scans.js';
import { sliceScans } from '../../../core/store/slices/upkeep.js';
import { openDatabase } from '../../../core/store/store.js';
import { newDatabase } from '../../support/database.js';
import { scanWith } from '../../support/scans.js';

const PAGE = { limit: 50, offset: 0 };

it('finds a part of a name in any letter case, and takes every character as text', async () => {
  const long = `Long${crypto.getRandomValues(Buffer.alloc(4000)).toString('hex').replace(/\D/g, '7')}`;
  const names = [
    'Wallet-Tracker',
    '100%',
    'a_b',
    'axb',
    'ÉCOLE',
    'Straße',
    'ΟΔΟΣ',
    'x\\y',
    'q"?\'',
    'z\n\0\ud800z',
    long,
  ];
  const database = await openDatabase(await newDatabase());
  onTestFinished(() => database.close());
  const scans = new ScanRepository(database);
  // Once in a slice, and once outside it.
  const twice = [...names, ...names].map((skill_name, n) => scanWith({ scan_id: `${n}`, skill_name }));
  await scans.save(twice.slice(0, names.length), { key_id: null, labels: {} });
  await sliceScans(database, names.length);
  await scans.save(twice.slice(names.length), { key_id: null, labels: {} });
  for (const [search, name] of [
    ['tRACK', 'Wallet-Tracker'],
    ['%', '100%'],
    ['a_b', 'a_b'],
    ['e\u0301cole', 'ÉCOLE'],
    ['STRASSE', 'Straße'],
    ['οδοσ', 'ΟΔΟΣ'],
    ['\\', 'x\\y'],
    ['"?\'', 'q"?\''],
    ['Z', 'z\n\0\ud800z'],
    ['n', long],
  ]) {
    const { rows } = await scans.list({ ...PAGE, search });
    expect(
      rows.map(({ skill_name }) => skill_name),
      search,
    ).toEqual([name, name]);
  }
});
