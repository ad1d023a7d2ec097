import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, vi } from 'vitest';
import { CLEAN_ENV, MAIN } from './svc.js';
import { tempFolder } from './temp-folder.js';

export const eventually = (check, timeout = 50_000) => vi.waitFor(check, { timeout, interval: 100 });

/** An offline worker, in a folder of its own, that lasts for one test. */
export async function ownWorker(env, flags = []) {
  const child = spawn(process.execPath, [MAIN, 'worker', ...flags], {
    cwd: tempFolder(),
    env: { ...CLEAN_ENV, SVC_OFFLINE: '1', ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(child, 'close').then(([status, signal]) => status ?? signal);
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  const signal = (name) => {
    child.kill(name);
    return ended;
  };
  onTestFinished(async () => void (await signal('SIGKILL')));
  await eventually(() => expect(log).toContain('Waiting for jobs'));
  return { log: () => log, ended, signal };
}

export async function submitJob(server, body) {
  const { status, json } = await server.request('POST', '/scan/jobs', { body });
  expect(status, json.detail).toBe(202);
  return json.id;
}

export const jobWhen = (server, id, status) =>
  eventually(async () => {
    const { json } = await server.request('GET', `/scan/jobs/${id}`);
    expect(json).toMatchObject({ status });
    return json;
  });
