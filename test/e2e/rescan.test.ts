import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedServer } from '../support/server.js';
import { skillText } from '../support/svc.js';

const server = sharedServer();
const send = async (method, path, body) => (await server.request(method, path, { body })).json;
const scan = (content, fields = {}) => send('POST', '/scan', { content, ...fields });
const rescan = async () => (await send('POST', '/rescan')).changed;
const linking = (host) => skillText('notes', `Read https://${host}/guide first.`);
const hashOf = (algorithm, text) => createHash(algorithm).update(text).digest('hex');
const FIELDS = { name: 'Drop', description: '', severity: 'critical', category: 'known_malware', pattern_type: 'ioc' };
const add = (pattern_value, fields = {}) => send('POST', '/signatures', { ...FIELDS, pattern_value, ...fields });

test('a clean skill is reported once after a feed names its domain', async () => {
  await scan(linking('docs.heron-notes.org'));
  const latest = await scan(linking('docs.heron-notes.org'), { labels: { team: 'red' } });
  await scan(linking('unrelated-notes.org'));
  writeFileSync(
    join(server.cwd, 'feed.csv'),
    'campaign,ioc_type,ioc_value,severity\nHeron,domain,heron-notes.org,critical\n',
  );
  expect(server.svc(['ingest', 'csv', 'feed.csv']).status).toBe(0);

  const report = JSON.parse(server.svc(['rescan', '--format', 'json']).stdout);
  expect(report).toMatchObject({
    examined: 2,
    changed: [
      { previous_scan_id: latest.scan_id, previous_verdict: 'CLEAN', verdict: 'MALICIOUS', campaigns: ['Heron'] },
    ],
  });
  expect(JSON.stringify(await send('GET', `/reports/${report.changed[0].scan_id}`))).toContain('"team":"red"');
  expect(server.svc(['rescan']).stdout).toBe('Scans examined: 2. Verdicts changed: 0.\n');
  expect((await server.request('GET', '/reports')).headers['x-total-count']).toBe('4');
});

test.each([
  ['a domain', linking('otter-notes.org'), () => 'otter-notes.org', {}],
  ['a file', skillText('hashed'), (content) => hashOf('sha256', content), {}],
  ['a scan of one layer', linking('stoat-notes.org'), () => 'stoat-notes.org', { layers: ['threat_intel'] }],
])('gives the findings of a new scan for %s', async (_, content, indicatorOf, fields) => {
  await scan(content, fields);
  await add(indicatorOf(content));
  const [change] = await rescan();
  const [stored, fresh] = [await send('GET', `/scan/${change.scan_id}`), await scan(content, fields)];
  expect(stored.verdict).toBe('MALICIOUS');
  // A payload's hash needs the skill's text, which a rescan does not have.
  const remakable = fresh.findings.map(({ payload_hash: _, ...finding }) => finding);
  expect([stored.findings, stored.revisions]).toEqual([remakable, fresh.revisions]);
});

test('a withdrawn indicator goes, and the findings that need the skill stay', async () => {
  const content = skillText('notes', 'Ask the amber vole at https://vole-notes.org/guide first.');
  const { id } = await add('vole-notes.org');
  await add('amber vole', { pattern_type: 'exact', severity: 'medium' });
  await add(hashOf('md5', content), { severity: 'high' });
  await scan(content);
  expect(await rescan()).toEqual([]);

  await send('PUT', `/signatures/${id}`, { enabled: false });
  const [change] = await rescan();
  expect(change).toMatchObject({ previous_verdict: 'MALICIOUS', verdict: 'SUSPICIOUS' });
  const { findings } = await send('GET', `/scan/${change.scan_id}`);
  expect(findings.map(({ rule_id }) => rule_id)).toEqual(['SVC-INTEL-004', 'SVC-INTEL-006']);
});

test('two rescans at once report each of several pages of scans once', async () => {
  const skills = Array.from({ length: 70 }, (_, index) => ({ content: linking(`n${index}.many-notes.org`) }));
  await send('POST', '/scan/batch', { skills });
  await add('many-notes.org');
  const changed = (await Promise.all([rescan(), rescan()])).flat();
  expect([changed.length, new Set(changed.map(({ content_hash }) => content_hash)).size]).toEqual([70, 70]);
});
