import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { eventually, FAR_OFF, makeOverdue, QUICK_POLL, runsOf } from '../support/schedules.js';
import { ownServer } from '../support/server.js';
import { skillText } from '../support/svc.js';
import { tempFolder } from '../support/temp-folder.js';

const KEY = 'an-administrators-key';
const SECRET = 'a-shared-secret';
const NAME = 'météo-天気-🌦';
const DOMAIN = 'forecast.night-heron-feeds.net';
const FEED = `campaign,ioc_type,ioc_value,severity\nNight Heron,domain,${DOMAIN.replaceAll('.', '[.]')},critical\n`;

const sortedKeys = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
/** What Python's `json.dumps(payload, sort_keys=True, separators=(',', ':'))` gives. */
const serialized = (payload) => JSON.stringify(payload, sortedKeys).replace(/[\u007f-\uffff]/g, escaped);

/** Checks each post as a receiver would: against the JSON that it parsed, not against the bytes. */
async function startReceiver() {
  const posts = [];
  const receiver = createServer(async (request, response) => {
    const payload = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const signature = createHmac('sha256', SECRET).update(serialized(payload), 'utf8').digest('hex');
    posts.push({ payload, verified: request.headers['x-svc-signature'] === signature });
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => receiver.close());
  return { posts, url: `http://127.0.0.1:${receiver.address().port}/hook` };
}

it('takes a feed in, finds the installed skill on schedule, tells the webhook and serves the result over TAXII', async () => {
  const receiver = await startReceiver();
  const server = await ownServer({
    ...QUICK_POLL,
    SVC_API_KEYS: KEY,
    SVC_WEBHOOK_URL: receiver.url,
    SVC_WEBHOOK_SECRET: SECRET,
  });
  const target_path = tempFolder({
    'greeter/SKILL.md': skillText('greeter'),
    'weather/SKILL.md': skillText(NAME, `The forecast is at https://${DOMAIN}/today.`),
  });
  const { json: job } = await server.request('POST', '/schedules', {
    body: { name: 'nightly', target_path, schedule: FAR_OFF },
  });
  async function night(number) {
    await makeOverdue(server.database);
    return eventually(async () => {
      const runs = await runsOf(server, job);
      expect(runs.map(({ status }) => status)).toEqual(Array(number).fill('completed'));
      return runs[0];
    });
  }
  expect((await night(1)).verdict).toBe('CLEAN');

  const imported = await server.request('POST', '/ingest', { body: { source_type: 'csv', data: FEED } });
  expect(imported.json).toMatchObject({ campaigns_added: 1, signatures_added: 1, errors: [] });

  const { scan_id, verdict, risk_score } = await night(2);
  expect(verdict).toBe('MALICIOUS');

  await eventually(() => expect(receiver.posts).not.toEqual([]));
  expect(receiver.posts).toMatchObject([
    { verified: true, payload: { event: 'scan.completed', scan_id, verdict, risk_score, skill_name: NAME } },
  ]);

  const headers = { Accept: 'application/taxii+json;version=2.1', Authorization: `Basic ${btoa(`platform:${KEY}`)}` };
  const taxii = async (path) => (await server.request('GET', `/export/taxii${path}`, { key: null, headers })).json;
  const [collection] = (await taxii('/collections/')).collections;
  const pull = async (type) => (await taxii(`/collections/${collection.id}/objects/?match[type]=${type}`)).objects;
  expect(await pull('campaign')).toContainEqual(expect.objectContaining({ name: 'Night Heron' }));
  expect(await pull('indicator')).toContainEqual(
    expect.objectContaining({ pattern: `[domain-name:value = '${DOMAIN}']` }),
  );
  expect((await pull('malware-analysis')).filter(({ result }) => result === 'malicious')).toMatchObject([
    { x_svc_scan_id: scan_id, x_svc_skill_name: NAME },
  ]);
});
