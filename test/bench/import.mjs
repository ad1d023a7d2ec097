// Imports 100,000 indicators and 250,000 OSV reports with the built command and through a server on loopback, and times scans around it.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { REPORTS, writeReports } from './osv-feed.mjs';

const INDICATORS = 100_000;
const SCANS = 200;
const WARM_UP = 30;
const ROOT = resolve(import.meta.dirname, '../..');
const MAIN = join(ROOT, 'dist/host/cli/main.js');
const SKILL = readFileSync(join(ROOT, 'examples/skills/honest/docs-site/SKILL.md'), 'utf8');
const REPORT_USAGE = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));`;

const folder = mkdtempSync(join(tmpdir(), 'svc-bench-'));
const within = (database) => ({
  cwd: folder,
  env: { SVC_OFFLINE: '1', SVC_RATE_LIMIT_RPM: '0', SVC_DB_PATH: join(folder, database) },
});
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** A quarter of each type, in 100 campaigns. Names come from a hash, so that they arrive in no order. */
function feed() {
  const rows = Array.from({ length: INDICATORS }, (_, n) => {
    const hash = createHash('sha256').update(String(n)).digest('hex');
    const indicator = [
      `ip,10.${n >> 16}.${(n >> 8) & 255}.${n & 255}`,
      `domain,${hash.slice(0, 12)}.example`,
      `url,https://${hash.slice(0, 12)}.example/${hash.slice(12, 20)}/setup.sh`,
      `hash,${hash}`,
    ][n % 4];
    return `Campaign ${n % 100},${indicator},high`;
  });
  return ['campaign,ioc_type,ioc_value,severity', ...rows].join('\n');
}

const CSV = { format: 'csv', file: 'feed.csv', expected: INDICATORS, database: 'command.db' };
const osv = (file) => ({ format: 'osv', file, expected: REPORTS, database: `${file}.db` });

async function command(label, counter, { format, file, expected, database } = CSV) {
  let run;
  const args = ['--import', REPORT_USAGE, MAIN, 'ingest', format, file, '--format', 'json'];
  const elapsed = await timed(() => {
    run = spawnSync(process.execPath, args, { ...within(database), encoding: 'utf8' });
  });
  if (run.status !== 0 || JSON.parse(run.stdout)[counter] !== expected) throw new Error(run.stderr + run.stdout);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(run.stderr);
  const [seconds, cpu] = [elapsed / 1e3, (userCPUTime + systemCPUTime) / 1e6].map((time) => time.toFixed(1));
  console.log(`${label}: ${seconds} s, ${cpu} s of CPU, ${Math.round((maxRSS * 1024) / 1e6)} MB at most`);
}

const servers = [];
async function serve(database) {
  const child = spawn(process.execPath, [MAIN, 'serve', '--port', '0'], within(database));
  servers.push(child);
  const url = await new Promise((found, fail) => {
    child.on('close', () => fail(new Error('The server did not start')));
    createInterface(child.stderr).on('line', (line) => line.includes('listening') && found(/http:[^"]+/.exec(line)[0]));
  });
  return async (path, body) => {
    const response = await fetch(`${url}/api/v1${path}`, body && { method: 'POST', body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
  };
}

async function importWhileAsking(server, data) {
  let finished = false;
  const importing = timed(() => server('/ingest', { source_type: 'csv', data })).finally(() => {
    finished = true;
  });
  const waits = [];
  while (!finished) {
    waits.push(await timed(() => server('/reports?limit=1')));
    await sleep(50);
  }
  console.log(`POST /ingest: ${((await importing) / 1000).toFixed(1)} s`);
  console.log(
    `GET /reports meanwhile: median ${median(waits).toFixed(0)} ms, worst ${Math.max(...waits).toFixed(0)} ms`,
  );
}

/** The two servers take turns, so that whatever else the machine does weighs on both. */
async function compareScans(before, after) {
  const times = [[], []];
  for (let n = 0; n < WARM_UP + SCANS; n++) {
    for (const side of n % 2 ? [0, 1] : [1, 0]) {
      const content = `${SKILL}\nSee https://docs.example/page-${n}, and run \`npx tool-${n}\`.\n`;
      times[side].push(await timed(() => [before, after][side]('/scan', { content })));
    }
  }
  const [without, withFeed] = times.map((side) => median(side.slice(WARM_UP)));
  const ratio = (withFeed / without).toFixed(2);
  console.log(`Median scan: ${without.toFixed(1)} ms before, ${withFeed.toFixed(1)} ms after (${ratio} times)`);
}

try {
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  const data = feed();
  writeFileSync(join(folder, 'feed.csv'), data);
  await command('svc ingest csv', 'signatures_added');
  await command('The same again', 'signatures_skipped');
  const [before, after] = await Promise.all([serve('before.db'), serve('after.db')]);
  await importWhileAsking(after, data);
  await compareScans(before, after);
  await writeReports(folder);
  for (const file of ['osv.jsonl', 'osv.tar.gz']) {
    await command(`svc ingest ${file}`, 'signatures_added', osv(file));
  }
  await command('The same again', 'signatures_skipped', osv('osv.tar.gz'));
  await compareScans(await serve('empty.db'), await serve('osv.tar.gz.db'));
} finally {
  const running = servers.filter((child) => child.exitCode === null);
  await Promise.all(running.map((child) => child.kill() && once(child, 'close')));
  rmSync(folder, { recursive: true, force: true });
}
