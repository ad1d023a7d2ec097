import cluster from 'node:cluster';

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

/** Resolves at the first signal. A second one then ends the process at once, unless it may be its supervisor's copy of the first. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      if (cluster.isPrimary) for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}
