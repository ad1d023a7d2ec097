import { closeSync, writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';

/** Claude Code takes any other status as leave to go on. */
const BLOCK = 2;
const TIME_IS_UP = 124;
const GRACE_MS = 2000;

/**
 * No timer fires on a thread that is in a loop, but the inspector can break into one. So the scan stays on the
 * main thread, where it starts soonest, and this waits beside it. Only a kill ends a call that hangs in the system.
 */
const WATCHDOG = `setTimeout(() => {
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), ${GRACE_MS});
  try {
    const session = new (require('node:inspector').Session)();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: 'process.exit(${TIME_IS_UP})' });
    session.disconnect();
  } catch {}
}, require('node:worker_threads').workerData);`;

/** Keeps back what is written to the stream from now on. */
function withhold(stream: NodeJS.WriteStream): string[] {
  const held: string[] = [];
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
    held.push(Buffer.from(chunk).toString());
    const done = rest.at(-1);
    if (typeof done === 'function') process.nextTick(done);
    return true;
  };
  return held;
}

/** From its making, the process ends with `BLOCK`, however it ends, unless `pass` is called. */
export class FailClosed {
  private reason: string | undefined;
  private passed = false;

  constructor(seconds: number) {
    // Claude Code gives both streams to the model, and a plugin or a crash may quote the skill on them.
    withhold(process.stdout);
    const held = withhold(process.stderr);
    process.on('uncaughtException', () => {
      this.passed = false;
      process.exit();
    });
    process.on('exit', (status) => {
      process.exitCode = this.passed ? 0 : BLOCK;
      const fault = status === TIME_IS_UP ? `the check took longer than ${seconds} s (--timeout)` : 'the check failed';
      const reason = this.passed ? '' : `svc blocked this skill: ${this.reason ?? `${fault}.`}\n`;
      const ownNotices = held.filter((line) => line.startsWith('svc: '));
      try {
        writeSync(2, reason + ownNotices.join(''));
        // Or Node would add a line about the inspector.
        closeSync(2);
      } catch {
        // The status blocks without a reason.
      }
    });
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => process.exit());
    new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: seconds * 1000 });
  }

  pass(): number {
    this.passed = true;
    return 0;
  }

  block(reason: string): number {
    this.reason = reason;
    return BLOCK;
  }
}
