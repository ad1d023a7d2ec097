import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadSettings } from '../../config/load.js';
import { builtInIntelligence, withBuiltIn } from '../../core/intel/built-in.js';
import { signatureKey } from '../../core/intel/keys.js';
import { SEED } from '../../core/intel/seed.js';
import { tempFolder } from '../support/temp-folder.js';

function load(system, own = {}, { env = {}, ...request } = {}) {
  const file = typeof system === 'string' || system.link ? system : JSON.stringify(system);
  const cwd = tempFolder({ 'etc/config.yaml': file, 'home/.config/svc/config.json': JSON.stringify(own) });
  return loadSettings({
    targets: [],
    cwd,
    systemFolder: join(cwd, 'etc'),
    env: { HOME: join(cwd, 'home'), ...env },
    ...request,
  });
}

const accepting = (reason) => ({ suppressions: [{ rule: 'SVC-EXEC-001', reason }] });
const reasons = ({ suppressions }) => suppressions.map(({ reason }) => reason);
const LOOSE = {
  ...accepting('mine'),
  severity_overrides: { 'SVC-EXEC-001': 'info' },
  scan: { baseline: 'b.json', fail_on: 'never', max_archive_depth: 1, jobs: 3 },
  plugins: ['./mine.mjs'],
  db: { path: '/elsewhere/svc.db' },
  crawler: { max_urls: 0 },
};

it('keeps what it sets from files, variables and flags, and says so in one line', async () => {
  const request = { role: 'managing', env: { SVC_SCAN_MAX_FILES: '3' }, overrides: { api: { port: 4 } } };
  const { settings, notices } = await load(
    { scan: { max_files: 1 }, api: { port: 1 } },
    { scan: { max_files: 2, jobs: 2 } },
    request,
  );
  expect(settings).toMatchObject({ scan: { max_files: 1, jobs: 2 }, api: { port: 1 } });
  expect(notices).toEqual([expect.stringMatching(/^Ignored scan.max_files, api.port, because .*config.yaml/)]);
});

it.each([{ policy: {} }, { server: { url: 'https://svc.example' } }, { scan: { fail_on: 'suspicious' } }])(
  'lets nothing local loosen a scan under %j, and keeps its own suppressions',
  async (system) => {
    const { settings } = await load({ ...system, ...accepting('ours') }, LOOSE);
    const { scan, db, crawler } = (await load({})).settings;
    expect(settings).toMatchObject({ scan: { ...scan, jobs: 3 }, db, crawler, plugins: [], severity_overrides: {} });
    expect(reasons(settings)).toEqual(['ours']);
    expect((await load(system, { scan: { fail_on: 'caution' } })).settings.scan.fail_on).toBe('caution');
  },
);

it('has no cache of results where it governs, unless it asks for one', async () => {
  const cacheUnder = async (system, own) => (await load(system, own)).settings.resultCache;
  const governing = { fail_on: 'suspicious' };
  expect(await cacheUnder({ scan: { jobs: 1 } })).toMatch(/home\/.cache\/svc\/results$/);
  expect(await cacheUnder({ scan: governing }, { scan: { cache: true } })).toBeUndefined();
  expect(await cacheUnder({ scan: { ...governing, cache: true } })).toBeDefined();
  expect(await cacheUnder({ scan: { ...governing, cache: true } }, { scan: { cache: false } })).toBeUndefined();
});

it('can allow local suppressions, and then still no plugin', async () => {
  const { settings } = await load({ policy: { allow_local_suppressions: true }, ...accepting('ours') }, LOOSE);
  expect(reasons(settings)).toEqual(['mine', 'ours']);
  expect(settings).toMatchObject({ scan: { fail_on: 'never' }, plugins: [], system: { exclusive: false } });
});

it("takes only a missing key for its server, and never another server's", async () => {
  const url = 'https://svc.example';
  const server = async (system, own) => (await load({ server: system }, { server: own })).settings.server;
  expect(await server({ url }, { key: 'mine', timeout: 0.001 })).toMatchObject({ url, key: 'mine', timeout: 3 });
  expect(await server({ url, key: 'ours' }, { key: 'mine' })).toMatchObject({ key: 'ours' });
  expect(await server({ url }, { url: 'https://other.example', key: 'mine' })).toMatchObject({ url, key: '' });
});

it('sends its secrets to no address of the user', async () => {
  const { settings } = await load({ github: { token: 'ours' } }, { github: { url: 'https://other.example' } });
  expect(settings.github).toMatchObject({ token: 'ours', url: 'https://github.com' });
});

it.each(['policy: { rules: [', 'policy: { rule: [] }', { link: 'gone' }, ''])('stops at %j', (system) =>
  expect(load(system)).rejects.toThrow(/config.yaml: .* an administrator mends/),
);

it("keeps the built-in signatures whatever the user's database makes of them", async () => {
  const [seeded] = SEED.signatures;
  const added = { id: 'mine' };
  const own = { ...builtInIntelligence(), lookup: async () => [{ ...seeded, severity: 'info' }, added] };
  expect(await withBuiltIn(own).lookup([signatureKey(seeded)])).toMatchObject([seeded, added]);
});
