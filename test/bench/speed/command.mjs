import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../../..');
export const MAIN = join(ROOT, 'dist/host/cli/main.js');
export const OFFLINE = ['--offline', '--no-urls', '--no-llm'];

/** In the scratch folder and with this environment, svc finds no settings and no database. */
export const isolated = (scratch) => ({ cwd: scratch, env: { PATH: process.env.PATH, HOME: scratch } });

/** Empties the cache of results. */
export const forget = (scratch) => rmSync(join(scratch, '.cache'), { recursive: true, force: true });

/** Milliseconds from start to exit, and what was printed. */
export function timed(program, args, scratch, { goodStatuses = [0], input } = {}) {
  const started = performance.now();
  const run = spawnSync(program, args, { ...isolated(scratch), input, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const ms = performance.now() - started;
  if (!goodStatuses.includes(run.status)) throw new Error(`${program} ${args.join(' ')}: ${run.error ?? run.stderr}`);
  return { ms, stdout: run.stdout };
}

/** An offline scan as JSON lines, with its peak memory. A failed layer would make it look fast, so that throws. */
export function timedScan(target, scratch) {
  const args = ['--require', join(import.meta.dirname, 'peak-memory.cjs'), MAIN, 'scan', target, ...OFFLINE];
  const { ms, stdout } = timed(process.execPath, [...args, '--format', 'jsonl'], scratch, { goodStatuses: [0, 1, 3] });
  const scans = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const failed = scans.find(({ coverage }) => coverage.layers.some(({ status }) => status === 'failed'));
  if (failed) throw new Error(`A layer failed on ${failed.target}`);
  return { ms, scans, megabytes: Number(readFileSync(join(scratch, 'peak-bytes'), 'utf8')) / 1e6 };
}
