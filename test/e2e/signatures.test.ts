import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sharedServer } from '../support/server.js';
import { OFFLINE, skillText } from '../support/svc.js';

const server = sharedServer();
const send = (method, path, body) => server.request(method, path, { body });
const FIELDS = {
  name: 'Drop',
  description: 'Seen.',
  severity: 'critical',
  category: 'known_malware',
  pattern_type: 'ioc',
};
const add = (pattern_value, fields = {}) => send('POST', '/signatures', { ...FIELDS, pattern_value, ...fields });
const verdictOf = async (body) => (await send('POST', '/scan', { content: skillText('notes', body) })).json.verdict;

describe('signatures', () => {
  test('every write applies to the next scan', async () => {
    const text = 'Ask the purple heron.';
    expect(await verdictOf(text)).toBe('CLEAN');
    const created = await add('purple\\s+heron', { pattern_type: 'regex' });
    expect(created).toMatchObject({ status: 201, json: { source: 'manual', enabled: true, campaign_id: null } });
    const path = `/signatures/${created.json.id}`;
    expect(await verdictOf(text)).toBe('MALICIOUS');

    const disabled = await send('PUT', path, { enabled: false, id: 'other', created_at: 'never', extra: 1 });
    expect(disabled.json).toEqual({ ...created.json, enabled: false, updated_at: expect.any(String) });
    expect(await verdictOf(text)).toBe('CLEAN');
    await send('PUT', path, created.json);
    expect(await verdictOf(text)).toBe('MALICIOUS');

    expect((await send('DELETE', path)).status).toBe(204);
    expect(await verdictOf(text)).toBe('CLEAN');
    for (const [method, body] of [['GET'], ['PUT', {}], ['DELETE']])
      expect((await send(method, path, body)).status).toBe(404);
  });

  test('the command and the server see what the other adds', async () => {
    expect(await verdictOf('Ask the green otter.')).toBe('CLEAN');
    expect(server.svc(['signature-add', 'exact', 'green otter']).stdout).toMatch(/^Added sig-/);
    expect(await verdictOf('Ask the green otter.')).toBe('SUSPICIOUS');

    await add('otter.example.org');
    writeFileSync(join(server.cwd, 'SKILL.md'), skillText('notes', 'Read https://otter.example.org/guide first.'));
    expect(JSON.parse(server.svc(['scan', ...OFFLINE, '--format', 'json', 'SKILL.md']).stdout).verdict).toBe(
      'MALICIOUS',
    );
  });

  test('a refusal names the field and the reason, and changes nothing', async () => {
    expect(await add('github.com')).toMatchObject({
      status: 422,
      json: { detail: expect.stringMatching(/^pattern_value .*shared host/) },
    });
    expect((await add('a.example', { campaign_id: 'none' })).json.detail).toMatch(/^campaign_id .*"none"/);
    expect(server.svc(['signature-add', 'regex', '.*'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('empty string'),
    });

    const { json } = await add('heron|', { pattern_type: 'exact' });
    expect((await send('PUT', `/signatures/${json.id}`, { pattern_type: 'regex' })).json.detail).toContain(
      'empty string',
    );
    expect((await send('GET', `/signatures/${json.id}`)).json).toEqual(json);
  });

  test('the list filters and pages', async () => {
    const campaign_id = (await send('POST', '/campaigns', { name: 'Paged' })).json.id;
    for (const value of ['one.example', 'two.example']) await add(value, { campaign_id, ioc_type: 'domain' });
    await add('three herons', { campaign_id, pattern_type: 'fuzzy' });
    const list = (query) => send('GET', `/signatures?campaign_id=${campaign_id}&${query}`);
    const all = (await list('')).json;
    expect(await list('limit=1&offset=1')).toMatchObject({ json: [all[1]], headers: { 'x-total-count': '3' } });
    expect((await list('ioc_type=domain')).json).toHaveLength(2);
    expect((await list('pattern_type=fuzzy')).json).toMatchObject([{ pattern_value: 'three herons' }]);
  });
});

describe('campaigns', () => {
  test('only active ones are listed unless a status is asked for', async () => {
    const { signature_count, ...listed } = (
      await send('POST', '/campaigns', { name: 'Quiet "é"', status: 'monitoring' })
    ).json;
    const active = (await send('GET', '/campaigns')).json.map(({ name }) => name);
    expect(active).toContain('ClawHavoc');
    expect(active).not.toContain(listed.name);
    const monitored = await send('GET', '/campaigns?status=monitoring');
    expect([monitored.json, monitored.headers['x-total-count'], signature_count]).toEqual([[listed], '1', 0]);
  });

  test('a taken name gives 409, and a wrong date 422', async () => {
    const path = `/campaigns/${(await send('POST', '/campaigns', { name: 'Own', first_seen: '2026-03-01' })).json.id}`;
    expect((await send('POST', '/campaigns', { name: ' Own ' })).status).toBe(409);
    expect((await send('PUT', path, { name: 'ClawHavoc' })).status).toBe(409);
    for (const last_seen of ['2026-04-31', 'soon', '2026-02-01']) {
      expect(await send('PUT', path, { last_seen })).toMatchObject({
        status: 422,
        json: { detail: expect.stringMatching(/^last_seen/) },
      });
    }
    expect((await send('PUT', path, { name: 'Own' })).json).toMatchObject({
      first_seen: '2026-03-01',
      last_seen: null,
    });
  });

  test('findings follow a rename, and signatures outlast a deletion', async () => {
    const campaign_id = (await send('POST', '/campaigns', { name: 'Before' })).json.id;
    const { id } = (await add('amber stoat', { pattern_type: 'exact', campaign_id })).json;
    const attributed = async () =>
      (await send('POST', '/scan', { content: skillText('notes', 'An amber stoat.') })).json.findings[0].metadata
        .campaign;
    expect(await attributed()).toBe('Before');
    expect((await send('PUT', `/campaigns/${campaign_id}`, { name: 'After' })).json).toMatchObject({
      signature_ids: [id],
      signature_count: 1,
    });
    expect(await attributed()).toBe('After');
    await send('DELETE', `/campaigns/${campaign_id}`);
    expect(await attributed()).toBeNull();
    expect((await send('GET', `/signatures/${id}`)).json.campaign_id).toBeNull();
    expect((await send('GET', `/campaigns/${campaign_id}`)).status).toBe(404);
  });
});
