import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { tarGz, zip } from '../support/archives.js';
import { expectAccessible, HAS_CHROMIUM, ownPage } from '../support/browser.js';
import { receiver } from '../support/receiver.js';
import { ownServer, sharedServer } from '../support/server.js';
import { DOWNLOAD_AND_RUN, MALICIOUS_SKILL, skillText } from '../support/svc.js';

const server = sharedServer();
const MARKUP = '<img src=x onerror=alert(1)>';
const TWO = { 'a/SKILL.md': skillText('first'), 'b/SKILL.md': skillText('second') };
const DAMAGED = zip({ 'SKILL.md': skillText('inner') }).subarray(0, 60);
const MIXED = zip({
  ...TWO,
  'empty/SKILL.md': '',
  'inner.zip': DAMAGED,
  'install.sh': DOWNLOAD_AND_RUN,
  [MARKUP]: 'x',
});

const post = (path, body) => server.request('POST', path, { body });
const stored = async () => (await server.request('GET', '/reports')).headers['x-total-count'];
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const heading = (page, name) => page.getByRole('heading', { name }).waitFor();
const says = (page, text) => page.getByRole('alert').filter({ hasText: text }).waitFor();
const textOf = (page) => page.locator('main').innerText();
const choose = (page, name, buffer, at = 0) =>
  page.locator('[type=file]').nth(at).setInputFiles({ name, mimeType: 'application/octet-stream', buffer });

async function open(address, options = {}, { url } = server) {
  const page = await ownPage({ viewport: { width: 390, height: 800 }, ...options });
  await page.goto(`${url}/#${address}`);
  return page;
}

describe('the API', () => {
  it('gives a part of an archive only to a caller that asks for one', async () => {
    const before = await stored();
    expect((await post('/scan/archive', MIXED)).status).toBe(400);
    expect(await stored()).toBe(before);
    const { json } = await post('/scan/archive?partial=true&file_name=p.zip', MIXED);
    expect(json.results.map(({ skill_name }) => skill_name)).toEqual(['first', 'second']);
    expect(json.errors).toEqual([expect.stringMatching(/^p\.zip!\/inner\.zip: /), 'p.zip!/empty: SKILL.md is empty']);
    expect([json.stray_files, json.stray_paths]).toEqual([2, [`p.zip!/${MARKUP}`, 'p.zip!/install.sh']]);
    expect((await post('/scan/archive?partial=true', zip({ 'a/SKILL.md': '' }))).status).toBe(400);
  });

  it('names the files outside any skill in each result of the plain answer, and stores that', async () => {
    const { json } = await post('/scan/archive', zip({ ...TWO, 'install.sh': DOWNLOAD_AND_RUN }));
    const unread = [{ file: '(outside any skill)', reason: '1 file not scanned: archive!/install.sh' }];
    expect(json.map(({ coverage }) => coverage.unread)).toEqual([unread, unread]);
    expect((await server.request('GET', `/scan/${json[0].scan_id}`)).json).toEqual(json[0]);
  });

  it('lets no request take over the receipt of another', async () => {
    const receipt = crypto.randomUUID();
    const { json } = await post(`/scan?receipt=${receipt}`, { content: MALICIOUS_SKILL });
    expect((await post(`/scan?receipt=${receipt}`, { content: 'Hello.' })).status).toBe(409);
    const kept = await server.request('GET', `/scan/receipts/${receipt}`);
    expect(kept.json).toMatchObject({ status: 'completed', results: [json] });
  });

  it('stores each version under its own name, and does not call a comparison of a part complete', async () => {
    const texts = { old_content: 'Hello.', new_content: 'Hi.', old_file_name: 'v1.md', file_name: 'v2.md' };
    const { old_scan_id, new_scan_id } = (await post('/scan/diff', texts)).json;
    const targetOf = async (id) => (await server.request('GET', `/scan/${id}`)).json.target;
    expect([await targetOf(old_scan_id), await targetOf(new_scan_id)]).toEqual(['v1.md', 'v2.md']);

    const compare = (files) =>
      post('/scan/compare', {
        old: { content: skillText('a') },
        new: { file_name: 'n.zip', archive: zip(files).toString('base64') },
      });
    const own = { 'a/SKILL.md': skillText('a') };
    expect((await compare(own)).json).toMatchObject({ complete: true, not_compared: [] });
    expect((await compare({ ...own, 'x.sh': 'ls' })).json).toMatchObject({
      complete: false,
      not_compared: ['n.zip!/x.sh'],
    });
    expect(await compare(TWO)).toMatchObject({ status: 422, json: { detail: expect.stringContaining('2 skills') } });
    expect((await post('/scan/compare', { old: {}, new: {} })).status).toBe(422);
  });
});

describe.skipIf(!HAS_CHROMIUM)('in a browser', { timeout: 60_000 }, () => {
  it('gives a verdict for each readable skill of a zip and lists the rest, at an address that lasts', async () => {
    const [, { content_hash }] = (await post('/scan/archive', zip(TWO))).json;
    const ban = (await post('/rulings', { kind: 'ban', content_hash, reason: 'Retired' })).json;
    onTestFinished(() => server.request('DELETE', `/rulings/${ban.id}`));
    const page = await open('/scan', { expected: /400/ });
    await choose(page, 'pack.zip', MIXED);
    await press(page, 'Scan');
    await heading(page, '2 skills, worst first');
    const outcome =
      /Not everything was scanned.*inner\.zip: .*empty: SKILL\.md is empty.*2 files outside any skill.*<img src=x.*install\.sh.*second.*CLEAN.*blocked.*first.*CLEAN/s;
    expect(await textOf(page)).toMatch(outcome);
    expect(await page.locator('main img').count()).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBe(0);
    await expectAccessible(page);

    const elsewhere = await ownPage();
    await elsewhere.goto(page.url());
    await heading(elsewhere, '2 skills, worst first');
    expect(await textOf(elsewhere)).toMatch(outcome);

    await choose(page, 'one.zip', zip({ 'a/SKILL.md': skillText('only'), 'install.sh': DOWNLOAD_AND_RUN }));
    await page.getByRole('table').waitFor({ state: 'detached' });
    await press(page, 'Scan');
    await heading(page, '1 file outside any skill');

    await choose(page, 'cut.zip', DAMAGED);
    await press(page, 'Scan');
    await says(page, 'cut.zip');
    await elsewhere.goto(page.url());
    await says(elsewhere, 'cut.zip');
  });

  it('keeps the result or the error of a scan that was left, and drops it when the input changes', async () => {
    const page = await open('/scan', { expected: /413/ });
    async function leaveDuring(answer) {
      const held = new Promise((resolve) => page.route('**/v1/scan?*', resolve, { times: 1 }));
      await press(page, 'Scan');
      const route = await held;
      await page.evaluate('location.hash = "#/reports"');
      await heading(page, 'Reports');
      await Promise.all([page.waitForResponse('**/v1/scan?*'), answer(route)]);
      await page.evaluate('location.hash = "#/scan"');
    }
    await page.getByRole('textbox').fill(skillText('left'));
    await leaveDuring((route) => route.continue());
    await page.getByRole('link', { name: 'left' }).waitFor();
    const address = page.url();

    await page.getByRole('textbox').pressSequentially('more');
    expect(await page.getByRole('textbox').inputValue()).toContain('more');
    expect(await textOf(page)).not.toContain('CLEAN');
    await page.goto(address);
    await page.getByRole('link', { name: 'left' }).waitFor();
    expect(await page.getByRole('textbox').count()).toBe(0);

    await page.getByRole('link', { name: 'Scan something else' }).click();
    await leaveDuring((route) => route.fulfill({ status: 413, json: { detail: 'Too large for the proxy' } }));
    await says(page, 'Too large for the proxy');
    await page.reload();
    await says(page, 'Too large for the proxy');
  });

  it('gives a path no verdict, nor an address on an offline server', async () => {
    const site = await receiver();
    const before = await stored();
    const page = await open('/scan', { expected: /409/ });
    await page.getByText('This server is offline').waitFor();
    expect(await page.getByRole('checkbox').count()).toBe(0);
    for (const [text, message] of [
      ['~/.claude/skills/pdf\n', 'only a path or an address'],
      [` ${site.url}/SKILL.md\n`, 'fetches no address'],
      ['"C:\\My Skills\\pdf"', 'only a path or an address'],
    ]) {
      await page.getByRole('textbox').fill(text);
      await page.getByRole('alert').waitFor({ state: 'detached' });
      await press(page, 'Scan');
      await says(page, message);
    }
    expect([await stored(), site.requests]).toEqual([before, []]);
  });

  it('scans a pasted address, and shows the result after a reload in the middle', async () => {
    const site = await receiver(() => {});
    const asked = once(site.server, 'request');
    const online = await ownServer({ SVC_OFFLINE: '0', SVC_CRAWLER_ALLOW_HOSTS: new URL(site.url).host });
    const page = await open('/scan', {}, online);
    await page.getByLabel('Fetch its links').uncheck();
    await page.getByLabel('Ask the model').uncheck();
    await page.getByRole('textbox').fill(`${site.url}/SKILL.md`);
    await press(page, 'Scan');
    const [, response] = await asked;
    await page.reload();
    await page.getByText('has not ended').waitFor();
    response.end(MALICIOUS_SKILL);
    const receipt = `/scan/receipts/${page.url().split('=')[1]}`;
    await expect
      .poll(async () => (await online.request('GET', receipt)).json.status, { timeout: 30_000 })
      .toBe('completed');
    await press(page, 'Look again');
    await page.getByText('MALICIOUS').waitFor();
  });

  it('compares two archives as a report would, and says when a scan is incomplete', async () => {
    const page = await open('/scan/compare');
    const old = page.getByRole('textbox', { name: 'Old version' });
    const runsScript = skillText('tool', 'Run `python scripts/greet.py`.');
    await old.fill(runsScript);
    await page.getByRole('textbox', { name: 'New version' }).fill(runsScript);
    await press(page, 'Compare');
    await heading(page, 'The comparison is incomplete');
    expect(await textOf(page)).toMatch(/Both scans are incomplete.*Not read.*scripts\/greet\.py/s);
    expect(await textOf(page)).not.toMatch(/The risk is the same|Nothing new/);

    await old.fill('skills/tool');
    expect(await textOf(page)).not.toContain('CAUTION');
    await press(page, 'Compare');
    await says(page, 'The old version is only a path');

    const skill = { 'tool/SKILL.md': skillText('tool') };
    await choose(page, 'v1.tgz', await tarGz(skill));
    await choose(page, 'v2.zip', zip({ ...skill, [`tool/${MARKUP}.sh`]: `ls\n${DOWNLOAD_AND_RUN}`, 'x.sh': 'ls' }), 1);
    await press(page, 'Compare');
    await heading(page, /The risk rose by \d+/);
    await page.reload();
    await heading(page, /The risk rose by \d+/);
    expect(await textOf(page)).toMatch(
      /v1\.tgz!\/tool.*v2\.zip!\/tool.*v2\.zip!\/x\.sh.*new finding.*alert\(1\)>\.sh:2.*Why it matters.*What to do/s,
    );
    expect(await page.locator('main img').count()).toBe(0);
    await expectAccessible(page);
  });

  it("shows a signature's two-line description without an escape", async () => {
    const signature = { name: 'Drop', severity: 'high', category: 'known_malware', pattern_type: 'exact' };
    await post('/signatures', { ...signature, pattern_value: 'zebra quartz', description: 'One.\r\nTwo.' });
    const { json } = await post('/scan', { content: skillText('z', 'Say zebra quartz.') });
    const page = await open(`/reports/${json.scan_id}`);
    await page.getByText('One. Two.').waitFor();
  });
});
