import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tarGz, zip } from '../support/archives.js';
import { sharedServer } from '../support/server.js';
import { MALICIOUS_SKILL, ROOT, scanJson, skillText } from '../support/svc.js';

const server = sharedServer({ SVC_API_MAX_BODY_SIZE: '8000000' });
const post = (path, body, headers = {}) => server.request('POST', path, { body, headers });
const get = async (path) => (await server.request('GET', path)).json;
const stored = async () => Number((await server.request('GET', '/scans')).headers['x-total-count']);
const content = skillText('a');

describe('bad input', () => {
  const skills = (...more) => ({ skills: [{ content }, ...more] });
  const many = (count) => Array.from({ length: count }, (_, index) => ({ path: `${index}/SKILL.md`, content }));

  it.each([
    ['malformed JSON', '/scan', '{"content": ', 422, 'not valid JSON'],
    ['no body', '/scan', '', 422, 'empty'],
    ['a body that is no object', '/scan', 'null', 422, 'The body must be an object'],
    ['a missing field', '/scan', {}, 422, 'content is missing'],
    ['a wrong type', '/scan', { content: 1 }, 422, 'content must be text'],
    ['a switch as text', '/scan', { content, use_llm: 'no' }, 422, 'use_llm'],
    ['an unknown layer', '/scan', { content, layers: ['psychic'] }, 422, /^layers.*psychic/],
    ['no layer', '/scan', { content, layers: [] }, 422, /^layers/],
    ['a bad label', '/scan', { content, labels: { 'a b': 'c' } }, 422, 'labels'],
    ['bad base64', '/scan', { content, files: [{ path: 'a', content: '!', encoding: 'base64' }] }, 422, 'files[0]'],
    ['blank content', '/scan', { content: ' \n' }, 400, /^content/],
    ['too much content', '/scan', { content: 'é'.repeat(262_145) }, 413, /^content.*SVC_SCAN_MAX_FILE_SIZE/],
    ['too large a body', '/scan', ' '.repeat(8_000_001), 413, 'SVC_API_MAX_BODY_SIZE'],
    ['a batch with a blank item', '/scan/batch', skills({ content: '' }), 400, 'skills[1].content'],
    ['a batch with a wrong type', '/scan/batch', skills({ content: [] }), 422, 'skills[1].content'],
    ['a batch with an unknown layer', '/scan/batch', skills({ content, layers: ['x'] }), 422, 'skills[1].layers'],
    ['a batch of 101', '/scan/batch', skills(...many(100)), 422, /^skills.*100/],
    ['a blank new version', '/scan/diff', { old_content: content, new_content: '' }, 400, 'new_content'],
    ['no archive', '/scan/archive', content, 400, 'archive'],
    ['a cut archive', '/scan/archive', zip({ 'SKILL.md': content }).subarray(0, 50), 400, 'archive'],
    ['an archive with no skill', '/scan/archive', zip({ 'a.txt': 'a' }), 400, 'SKILL.md'],
    ['an archive with a blank skill', '/scan/archive', zip({ 'a/SKILL.md': content, 'b/SKILL.md': '' }), 400, '!/b'],
    ['an archive of 101 skills', '/scan/archive', zip(many(101)), 413, '101'],
    ['an unknown role', '/keys', { name: 'a', role: 'root' }, 422, 'role must be one of'],
    ['a blank name', '/keys', { name: ' ', role: 'admin' }, 422, 'name'],
  ])('refuses %s and stores nothing', async (_, path, body, status, detail) => {
    const before = await stored();
    expect(await post(path, body)).toMatchObject({ status, json: { detail: expect.stringMatching(literal(detail)) } });
    expect([await stored(), await get('/keys')]).toEqual([before, []]);
  });

  const literal = (detail) => (typeof detail === 'string' ? detail.replace(/[[\].]/g, '\\$&') : detail);

  it('refuses too large a body that does not announce its length', async () => {
    expect((await post('/scan', ' '.repeat(9_000_000), { 'Transfer-Encoding': 'chunked' })).status).toBe(413);
  });

  it.each(['limit=-1', 'limit=1001', 'limit=ten', 'offset=-1', 'verdict=FINE', 'min_risk_score=101', 'label=a'])(
    'refuses the query %s',
    async (query) => {
      const { status, json } = await server.request('GET', `/reports?${query}`);
      expect([status, json.detail]).toEqual([422, expect.stringContaining(query.split('=')[0])]);
    },
  );
});

it('takes a skill file of exactly the limit, and JSON saved with a byte order mark', async () => {
  expect((await post('/scan', { content: content.padEnd(524_288, 'Hello.\n') })).status).toBe(200);
  for (const encoding of ['utf8', 'utf16le'])
    expect((await post('/scan', Buffer.from(`\ufeff${JSON.stringify({ content })}`, encoding))).status).toBe(200);
});

it('stores NUL bytes and lone surrogates, and reads them back', async () => {
  const odd = MALICIOUS_SKILL.replace('name: bad', 'name: "b\\0\\ud800d"\nauthor: a\0\udc00').replace(
    '| bash',
    '$& #\0\ud800',
  );
  const labels = { note: 'x\ud800' };
  const files = [{ path: 'a\0\ud800.sh', content: MALICIOUS_SKILL }];
  const { json } = await post('/scan', { content: odd, file_name: 'S\udc00.md', files, labels });
  expect(json.verdict).toBe('MALICIOUS');
  expect(await get(`/scan/${json.scan_id}`)).toEqual(json);
  expect(await get(`/reports/${json.scan_id}`)).toMatchObject({ skill_name: json.skill_name, labels });
  expect((await get(`/scan/${json.scan_id}/sarif`)).runs[0].results).toHaveLength(json.finding_count);
});

it("keeps a batch's order, and filters and pages its reports", async () => {
  const skills = [content, MALICIOUS_SKILL, skillText('c')].map((content, index) => ({
    content,
    labels: { run: 'paging', index: `n:${index}` },
  }));
  const { json } = await post('/scan/batch', { skills });
  expect(json.map(({ skill_name }) => skill_name)).toEqual(['a', 'bad', 'c']);
  const names = async (query) => (await get(`/reports?label=run:paging&${query}`)).map(({ skill_name }) => skill_name);
  expect(await names('')).toEqual(['c', 'bad', 'a']);
  expect(await names('limit=1&offset=2')).toEqual(['a']);
  expect(await names('verdict=CLEAN')).toEqual(['c', 'a']);
  expect(await names('min_risk_score=75')).toEqual(['bad']);
  expect(await names('label=index:n:2')).toEqual(['c']);
  expect(await names(`content_hash=${json[0].content_hash}`)).toEqual(['a']);
  expect((await get('/reports?label=run:paging&label=run:other')).detail).toContain('label');
  expect((await server.request('GET', '/reports?label=run:paging&limit=1')).headers['x-total-count']).toBe('3');
  expect((await get('/scans'))[0].created_at).toMatch(/^\d{4}-\d\d-\d\dT[\d:.]+$/);
});

it('stores both sides of a diff', async () => {
  const { json } = await post('/scan/diff', { old_content: content, new_content: MALICIOUS_SKILL });
  expect(json).toMatchObject({ verdict_changed: true, risk_delta: json.new_risk_score, removed_findings: [] });
  expect((await get(`/scan/${json.old_scan_id}`)).verdict).toBe('CLEAN');
  expect((await get(`/scan/${json.new_scan_id}`)).verdict).toBe('MALICIOUS');
});

it('gives every sample the findings that the command line gives it', async () => {
  const inputs = join(ROOT, 'test/fixtures/inputs');
  const outcome = ({ findings, verdict, risk_score, content_hash }) => ({
    findings,
    verdict,
    risk_score,
    content_hash,
  });
  const { json: results } = scanJson(['.', '--offline'], { cwd: inputs });
  expect(results).toHaveLength(readdirSync(inputs).filter((name) => name !== 'expected.json').length);

  for (const expected of results) {
    const folder = join(inputs, expected.target);
    const files = readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => ({ path: relative(folder, path), content: readFileSync(path) }));
    for (const archive of [zip(files), await tarGz(files)])
      expect((await post('/scan/archive', archive)).json.map(outcome), folder).toEqual([outcome(expected)]);

    const main = files.find(({ path }) => path.toLowerCase() === 'skill.md');
    const { json } = await post('/scan', {
      file_name: main.path,
      content: main.content.toString(),
      files: files
        .filter((file) => file !== main)
        .map(({ path, content }) => ({ path, content: content.toString('base64'), encoding: 'base64' })),
    });
    expect([json.verdict, json.findings], folder).toEqual([expected.verdict, expected.findings]);
  }
});
