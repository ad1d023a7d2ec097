import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isolated, MAIN } from './command.mjs';
import { duration, percentile } from './figures.mjs';
import { middleTexts } from './prompts.mjs';

const TARGET = 300;
const CLIENTS = 32;
/** V8 is still compiling on every thread for this long, and takes the cores from the scans. */
const WARM_UP_SECONDS = 30;
const SECONDS = 15;
const HEALTH_PAUSE_MS = 20;
const KEY = 'benchmark-key';
/** The skill files around the median size. What one costs depends on its words, so one alone would be luck. */
const NEAR_MEDIAN = 11;

/** So many of other skills, nearly as near, are posted once each. */
const NEVER_SEEN = 2000;

async function withServer(scratch, use) {
  const { cwd, env } = isolated(scratch);
  const log = join(scratch, 'server.log');
  const server = spawn(process.execPath, [MAIN, 'serve', '--port', '0'], {
    cwd,
    env: { ...env, SVC_OFFLINE: '1', SVC_RATE_LIMIT_RPM: '0', SVC_API_KEYS: KEY },
    stdio: ['ignore', 'ignore', openSync(log, 'w')],
  });
  const ended = once(server, 'exit');
  try {
    for (let tries = 0; tries < 300 && server.exitCode === null; tries++) {
      const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(readFileSync(log, 'utf8')) ?? [];
      if (url) return await use(`${url}/api/v1`);
      await sleep(100);
    }
    throw new Error(`The server did not start: ${readFileSync(log, 'utf8')}`);
  } finally {
    server.kill();
    await ended;
  }
}

const agent = new Agent({ keepAlive: true });

async function send(url, body) {
  const started = performance.now();
  const outgoing = request(url, { method: body ? 'POST' : 'GET', agent, headers: { 'X-API-Key': KEY } });
  const [response] = await once(outgoing.end(body), 'response');
  const chunks = await response.toArray();
  return { ms: performance.now() - started, ok: response.statusCode === 200, json: JSON.parse(Buffer.concat(chunks)) };
}

/** Each client takes its next turn when the last is answered. */
async function repeat(seconds, clients, turn) {
  const started = performance.now();
  const results = [];
  const client = async () => {
    while (performance.now() - started < seconds * 1000) results.push(await turn());
  };
  await Promise.all(Array.from({ length: clients }, client));
  return { results, perSecond: results.length / ((performance.now() - started) / 1000) };
}

/** How many of these it scans in a second. */
async function postOnce(api, texts) {
  const [started, waiting] = [performance.now(), texts.values()];
  const client = async () => {
    for (const content of waiting) {
      const { ok, json } = await send(`${api}/scan`, JSON.stringify({ content }));
      if (!ok) throw new Error(`A scan was refused: ${json.detail}`);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return texts.length / ((performance.now() - started) / 1000);
}

async function load(api, { skills, others }) {
  let sent = 0;
  const scan = async () => {
    const content = `${skills[++sent % skills.length]}\nRevision ${sent}.\n`;
    const { ok, json } = await send(`${api}/scan`, JSON.stringify({ content }));
    return ok && json.coverage.layers.every(({ status }) => status !== 'failed');
  };
  const health = async () => {
    await sleep(HEALTH_PAUSE_MS);
    const { ok, ms } = await send(`${api}/health`);
    return ok ? ms : Infinity;
  };
  const idle = await repeat(2, 1, health);
  await repeat(WARM_UP_SECONDS, CLIENTS, scan);
  const alone = await repeat(2, 1, scan);
  const [scans, busy] = await Promise.all([repeat(SECONDS, CLIENTS, scan), repeat(SECONDS, 1, health)]);
  const unstored = sent - (await send(`${api}/analytics/overview`)).json.total_scans;
  return { idle, alone, scans, busy, unstored, unseen: await postOnce(api, others) };
}

export async function measure({ corpus, scratch }) {
  const others = middleTexts(corpus, NEVER_SEEN + NEAR_MEDIAN);
  const skills = others.splice(NEVER_SEEN / 2, NEAR_MEDIAN);
  const { idle, alone, scans, busy, unstored, unseen } = await withServer(scratch, (api) =>
    load(api, { skills, others }),
  );
  const errors = scans.results.filter((ok) => !ok).length;
  const p99 = percentile(busy.results, 99);
  return [
    {
      what: `\`POST /scan\` of ${Buffer.byteLength(skills[skills.length >> 1])} bytes, ${CLIENTS} clients`,
      figure: `${Math.floor(scans.perSecond)} a second, ${errors} errors, ${unstored} not stored`,
      baseline: `one client: ${Math.floor(alone.perSecond)} a second`,
      target: `at least ${TARGET} a second, no errors`,
      met: scans.perSecond >= TARGET && errors === 0 && unstored === 0,
    },
    {
      what: `\`POST /scan\` of ${others.length} skills that it has not seen in any version`,
      figure: `${Math.floor(unseen)} a second`,
      baseline: '',
      target: `at least ${TARGET} a second`,
      met: unseen >= TARGET,
    },
    {
      what: '`GET /health` meanwhile, p99',
      figure: duration(p99),
      baseline: `idle: ${duration(percentile(idle.results, 99))}`,
      target: 'under 100 ms',
      met: p99 < 100,
    },
  ];
}
