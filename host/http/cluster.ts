import cluster from 'node:cluster';
import { once } from 'node:events';
import type { Logger } from '../contracts/index.js';

/** So that a process which dies as soon as it listens does not spin. */
const RESTART_DELAY_MS = 1000;

/**
 * Keeps `count` copies of this command serving one port until `stopping` resolves. Only the first runs the scheduler.
 * False when a copy could not start, which it has then said on stderr.
 */
export async function superviseServers(count: number, stopping: Promise<void>, logger: Logger): Promise<boolean> {
  const args = process.argv.slice(2);
  let stopped = false;

  /** Resolves to whether the copy got as far as listening. */
  function start(slot: number): Promise<boolean> {
    cluster.setupPrimary({ args: slot === 0 ? args : [...args, '--no-scheduler'] });
    const worker = cluster.fork();
    return new Promise((resolve) => {
      worker.once('listening', () => {
        logger.info('A server process started', { pid: worker.process.pid, slot });
        resolve(true);
      });
      worker.once('exit', (status, signal) => {
        resolve(false);
        if (stopped) return;
        logger.warn('A server process ended', { pid: worker.process.pid, status, signal });
        setTimeout(() => stopped || start(slot), RESTART_DELAY_MS);
      });
    });
  }

  // The first starts alone, so that a taken port or a bad database is reported once.
  const started = await start(0);
  if (started) {
    for (let slot = 1; slot < count; slot++) void start(slot);
    await stopping;
  }
  stopped = true;
  const living = Object.values(cluster.workers ?? {}).flatMap((worker) => (worker && !worker.isDead() ? [worker] : []));
  const ended = living.map((worker) => once(worker, 'exit'));
  for (const worker of living) worker.process.kill('SIGTERM');
  await Promise.all(ended);
  return started;
}
