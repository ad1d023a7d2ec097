import { expect, it, onTestFinished } from 'vitest';
import { loadSettings } from '../../../config/load.js';
import { openHost } from '../../../host/runtime/host.js';
import { ScanSkill } from '../../../host/services/scan-skill.js';
import { fixturePlugin, hostWith, skillNamed } from '../../support/host.js';
import { tempFolder } from '../../support/temp-folder.js';

it('fails every queued scan when no worker can start', async () => {
  const cwd = tempFolder();
  const { settings } = await loadSettings({
    targets: [],
    cwd,
    env: { HOME: cwd, SVC_LOG_LEVEL: 'ERROR', SVC_CACHE: 'false' },
  });
  // Below what the schema allows, and too little for a worker to load its code.
  const host = await openHost({ ...settings, scan: { ...settings.scan, worker_memory: 2 } }, { threads: 2 });
  onTestFinished(() => host.close());
  const scans = await Promise.all(['a', 'b', 'c'].map((name) => host.resolve(ScanSkill).run(skillNamed(name))));
  expect(scans.map(({ coverage }) => coverage.layers[0].status)).toEqual(['failed', 'failed', 'failed']);
});

it('rejects the scans under way when the host is closed', async () => {
  const host = await hostWith({ plugins: [fixturePlugin('faulty.mjs')] }, { threads: 1 });
  const scan = (name) => host.resolve(ScanSkill).run(skillNamed(name), { layers: ['faulty'] });
  await scan('sound');
  const outcomes = Promise.allSettled([scan('loops'), scan('sound')]);
  await new Promise(setImmediate);
  await host.close();
  expect((await outcomes).map(({ reason }) => reason?.message)).toEqual(
    Array(2).fill('The host was closed during the scan'),
  );
});
