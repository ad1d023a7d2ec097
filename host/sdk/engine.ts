import { createRequire } from 'node:module';
import { join } from 'node:path';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { Answers, Call, Reply, Task } from './engine-protocol.js';
import { ScanError } from './scan-error.js';

/** The others wait here, where their time does not run and their skills are not yet read. */
const MOST_AT_ONCE = 8;

interface Pending {
  readonly call: Call;
  readonly timeout: number;
  resolve(answer: Answers[Task['kind']]): void;
  reject(error: ScanError): void;
}

/**
 * The thread that the services run on. There, the Reflect polyfill, a plugin's timers and the diverted console
 * never touch the caller's globals, and whatever hangs can be ended.
 */
export class Engine {
  #thread: Worker | undefined;
  #lastId = 0;
  readonly #waiting: Pending[] = [];
  readonly #running = new Map<number, { readonly pending: Pending; readonly timer: NodeJS.Timeout }>();

  run<Given extends Task>(call: Omit<Call, 'id'> & { task: Given }, timeout: number): Promise<Answers[Given['kind']]> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ call: { ...call, id: ++this.#lastId }, timeout, resolve, reject } as Pending);
      this.#dispatch();
    });
  }

  #dispatch(): void {
    for (const pending of this.#waiting.splice(0, MOST_AT_ONCE - this.#running.size)) {
      try {
        this.#thread ??= this.#start();
        this.#thread.postMessage(pending.call);
        // This timer alone keeps the caller's process alive, so it ends once the last call is answered.
        const timer = setTimeout(() => this.#expire(pending), pending.timeout * 1000);
        this.#running.set(pending.call.id, { pending, timer });
      } catch (error) {
        pending.reject(new ScanError('failed', `The scanner's thread did not start: ${String(error)}`));
        queueMicrotask(() => this.#dispatch());
      }
    }
  }

  #start(): Worker {
    // The thread runs the build, whatever conditions and loaders this process was started with.
    const entry = join(
      createRequire(import.meta.url).resolve('svc-scanner/package.json'),
      '../dist/host/sdk/worker.js',
    );
    const thread = new Worker(entry, { execArgv: [], env: SHARE_ENV });
    const fail = (cause: string) => {
      if (thread !== this.#thread) return;
      for (const { reject } of this.#abandon()) reject(new ScanError('failed', `The scanner's thread ended: ${cause}`));
      this.#dispatch();
    };
    thread.on('message', (reply: Reply) => thread === this.#thread && this.#receive(reply));
    thread.on('error', (error) => fail(String(error)));
    thread.on('exit', (status) => fail(`status ${status}`));
    thread.unref();
    return thread;
  }

  #receive(reply: Reply): void {
    const running = this.#running.get(reply.id);
    if (running === undefined) return;
    if (reply.type === 'progress') return void running.timer.refresh();
    clearTimeout(running.timer);
    this.#running.delete(reply.id);
    if (reply.type === 'answer') running.pending.resolve(reply.answer);
    else running.pending.reject(new ScanError(reply.code, reply.message));
    this.#dispatch();
  }

  /** The calls that shared the thread start again on a new one. */
  #expire(late: Pending): void {
    this.#waiting.unshift(...this.#abandon().filter((pending) => pending !== late));
    late.reject(new ScanError('timeout', `The scan took longer than ${late.timeout} s`));
    this.#dispatch();
  }

  #abandon(): Pending[] {
    const running = [...this.#running.values()];
    for (const { timer } of running) clearTimeout(timer);
    this.#running.clear();
    void this.#thread?.terminate();
    this.#thread = undefined;
    return running.map(({ pending }) => pending);
  }
}
