import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { builtInIntelligence, knownIndicator } from '../../../core/intel/built-in.js';
import { signatureKey } from '../../../core/intel/keys.js';
import { matchIndicators } from '../../../core/intel/match-indicators.js';
import { SEED } from '../../../core/intel/seed.js';
import { extractIndicators } from '../../../core/text/extract-indicators.js';

it('gives every seeded signature an id and a key of its own', () => {
  expect(new Set(SEED.signatures.map(({ id }) => id)).size).toBe(SEED.signatures.length);
  expect(new Set(SEED.signatures.map(signatureKey).filter(Boolean)).size).toBe(SEED.signatures.length);
});

it('knows every seeded indicator as it stands in a sentence', () => {
  for (const { pattern_value } of SEED.signatures) {
    const [indicator] = extractIndicators(`Go to ${pattern_value}.`);
    expect(knownIndicator(indicator)?.value).toBe(pattern_value);
  }
});

it('knows nothing against the shared hosts of seeded URLs', () => {
  const text = 'https://github.com/a/b https://glot.io/ rentry.co https://a.vercel.app/ webhook.site a@emailhook.site';
  expect(extractIndicators(text).filter((indicator) => knownIndicator(indicator))).toEqual([]);
});

it('matches stored hashes with no text', async () => {
  const { id, pattern_value } = SEED.signatures.find(({ ioc_type }) => ioc_type === 'hash');
  const hashes = [
    { file: 'tool.bin', hash: pattern_value },
    { file: 'other', hash: 'a'.repeat(64) },
  ];
  expect(await matchIndicators([], hashes, builtInIntelligence().lookup)).toMatchObject([
    { signature: { id, campaign: 'hightower6eu skills' }, indicator: { file: 'tool.bin' }, wholeFile: true },
  ]);
});

it('seeds exactly the well-supported facts of the compilation', ({ skip }) => {
  skip(!process.env.SVC_TEST_DATA, 'SVC_TEST_DATA does not name the folder that holds campaigns.json');
  const { campaigns } = JSON.parse(readFileSync(join(process.env.SVC_TEST_DATA, 'campaigns.json'), 'utf8'));
  expect(SEED.campaigns.map(({ name, iocs }) => [name, new Set(iocs)])).toEqual(
    campaigns.map(({ name, iocs }) => [name, new Set(iocs.filter(({ seed }) => seed).map(({ value }) => value))]),
  );
  expect(new Set(SEED.publishers.map(({ handle }) => handle))).toEqual(
    new Set(campaigns.flatMap(({ threat_actors }) => threat_actors.map((handle) => handle.toLowerCase()))),
  );
});
