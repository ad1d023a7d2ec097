import { closeSync, writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { fillIn } from '../../../core/setup/fill-in.js';
import type { Answer, Gate } from '../../../core/setup/gate.js';
import { OPENINGS, type Subject } from './reasons.js';

/** Most agents take any other status as leave to go on. */
const BLOCK: Answer = { status: 2 };
const PASS: Answer = { status: 0 };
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
}, require('node:worker_threads').workerData);
require('node:worker_threads').parentPort.postMessage('watching');`;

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

/** From its making, the process ends with the agent's answer for a block, however it ends, unless `pass` is called. */
export class FailClosed {
  /** How the agent is answered, and about what. Both are known better once the event is read. */
  answers: Pick<Gate, 'block' | 'pass'> = {};
  subject: Subject = 'skill';
  /** A remembered result can be ready while the watchdog still starts, and to end the process then risks a crash. */
  readonly watching: Promise<unknown>;
  private reason: string | undefined;
  private passed = false;

  constructor(private readonly seconds: number) {
    // An agent may give both streams to the model, and a plugin or a crash may quote the skill on them.
    withhold(process.stdout);
    const held = withhold(process.stderr);
    process.on('uncaughtException', () => {
      this.passed = false;
      process.exit();
    });
    process.on('exit', (status) => this.answer(status, held));
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => process.exit());
    const watchdog = new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: seconds * 1000 });
    this.watching = new Promise((settled) => watchdog.once('message', settled).once('exit', settled));
  }

  pass(): number {
    this.passed = true;
    return PASS.status;
  }

  block(reason: string): number {
    this.reason = reason;
    return BLOCK.status;
  }

  private answer(ending: number, held: readonly string[]): void {
    const { status, output } = this.passed ? (this.answers.pass ?? PASS) : (this.answers.block ?? BLOCK);
    const fault = ending === TIME_IS_UP ? `took longer than ${this.seconds} s (--timeout)` : 'failed';
    const reason = `${OPENINGS[this.subject]}: ${this.reason ?? `the check ${fault}.`}`;
    const ownNotices = held.filter((line) => line.startsWith('svc: '));
    process.exitCode = BLOCK.status;
    try {
      if (output) writeSync(1, `${JSON.stringify(fillIn(output, { $REASON: reason }))}\n`);
      process.exitCode = status;
      writeSync(2, (status === PASS.status ? '' : `${reason}\n`) + ownNotices.join(''));
      // Or Node would add a line about the inspector.
      closeSync(2);
    } catch {
      // The status blocks without a reason.
    }
  }
}
