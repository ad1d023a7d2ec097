import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { ScanSources } from '../../../host/services/scan-sources.js';
import { hostWith, skillNamed } from '../../support/host.js';

const NAMES = Array.from({ length: 60 }, (_, n) => `s${n}`);

/** The outcomes for 60 skills, each of which first goes through `beforeLoad`. */
async function outcomes(beforeLoad) {
  const host = await hostWith({ scan: { jobs: 2 } }, { inProcess: true });
  const sources = NAMES.map((target, n) => ({ target, load: () => beforeLoad(n).then(() => skillNamed(target)) }));
  return host.resolve(ScanSources).run(sources, { layers: ['threat_intel'] });
}

it('yields in order whichever finishes first, and an unforeseen error costs one skill', async () => {
  const seen = [];
  const run = await outcomes((n) => (n === 1 ? Promise.reject(new Error('boom')) : sleep(n % 3 ? 0 : 10)));
  for await (const ready of run) seen.push(...ready.map((outcome) => outcome.failure ?? outcome.scan.skill_name));
  expect(seen).toEqual(NAMES.with(1, expect.stringMatching(/^s1: .*boom/)));
});

it('stops reading skills when its caller stops', async () => {
  let started = 0;
  const run = await outcomes((n) => sleep(n === 0 ? 0 : 200, started++));
  await run.next();
  await run.return(undefined);
  expect(started).toBeGreaterThan(1);
  expect(started).toBeLessThanOrEqual(16);
});
