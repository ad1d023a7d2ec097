import { beforeAll, describe, expect, it } from 'vitest';
import { sharedServer } from '../support/server.js';

describe('finding intelligence', () => {
  const server = sharedServer();
  const get = (path) => server.request('GET', path);
  const values = async (query) => (await get(`/signatures?${query}`)).json.map((row) => row.pattern_value);

  beforeAll(async () => {
    const rows = Array.from({ length: 1200 }, (_, n) => `Feed ${n % 12},domain,host-${n}.feed.example,high`);
    const data = ['campaign,ioc_type,ioc_value,severity', ...rows].join('\n');
    await server.request('POST', '/ingest', { body: { source_type: 'csv', data } });
  });

  it('finds a signature by a part of its value, in any case and defanged', async () => {
    expect(await values('search=HOST-1199')).toEqual(['host-1199.feed.example']);
    expect(await values('search=host-7[.]feed')).toEqual(['host-7.feed.example']);
    expect(await values('search=host-7.feed&ioc_type=ip')).toEqual([]);
    expect(await values('search=host-%25')).toEqual([]);
  });

  it('pages the matches in an order that a change leaves alone', async () => {
    const path = '/signatures?search=.feed.example&limit=5&offset=600';
    const before = await get(path);
    expect(before.headers['x-total-count']).toBe('1200');
    await server.request('PUT', `/signatures/${before.json[0].id}`, { body: { enabled: false } });
    const after = (await get(path)).json;
    expect(after.map(({ id }) => id)).toEqual(before.json.map(({ id }) => id));
    expect(after[0].enabled).toBe(false);
  });

  it('summarises campaigns of every status by name', async () => {
    await server.request('POST', '/campaigns', { body: { name: 'Feed 99', status: 'inactive' } });
    const { json, headers } = await get('/campaigns/summaries?search=feed&offset=10');
    expect(headers['x-total-count']).toBe('13');
    expect(json.map(({ name, ioc_count, signature_count }) => [name, ioc_count, signature_count])).toEqual([
      ['Feed 10', 100, 100],
      ['Feed 11', 100, 100],
      ['Feed 99', 0, 0],
    ]);
    expect((await get('/campaigns/summaries?status=inactive')).json.map(({ name }) => name)).toEqual(['Feed 99']);
  });
});
