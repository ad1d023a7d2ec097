import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import type { Settings } from '../../config/schema.js';
import type { Intelligence, Logger } from '../contracts/index.js';
import { causeOf, timeIsUp } from './failure.js';
import { type LayerResult, mergeDetections, withoutReport } from './layer-result.js';
import type { LayerRunner, Stage } from './layer-runner.js';
import { answerQuestion } from './remote-intelligence.js';
import type { WorkerMessage, WorkerSetup, WorkerTask } from './worker-protocol.js';

/** A worker whose layer only waits reports the timeout itself. It gets this long to do so and live. */
const GRACE_MS = 250;

/** Runs layers on worker threads, which start with the first stage. */
export class WorkerPool implements LayerRunner {
  private piscina: Promise<Piscina<WorkerTask, void>> | undefined;
  private closed = false;

  constructor(
    private readonly settings: Settings,
    private readonly threads: number,
    /** Undefined for the built-in intelligence, of which each worker has its own. */
    private readonly intelligence: Intelligence | undefined,
    private readonly logger: Logger,
  ) {}

  async run(stage: Stage): Promise<LayerResult[]> {
    const { layers, earlier } = stage;
    const results: LayerResult[] = [];
    // When a layer takes its worker down, the layers after it go on in another.
    while (results.length < layers.length) {
      const known = results.length === 0 ? earlier : mergeDetections([earlier, ...results]);
      results.push(...(await this.attempt({ ...stage, layers: layers.slice(results.length), earlier: known })));
    }
    return results;
  }

  async close(): Promise<void> {
    this.closed = true;
    await (await this.piscina)?.destroy();
  }

  /** The results up to and including the layer in which the worker ended, if it did. */
  private async attempt(stage: Stage): Promise<LayerResult[]> {
    this.refuseIfClosed();
    this.piscina ??= this.start();
    const piscina = await this.piscina;
    this.refuseIfClosed();

    const { port1: port, port2: workerPort } = new MessageChannel();
    const stop = new AbortController();
    const results: LayerResult[] = [];
    let timer: NodeJS.Timeout | undefined;

    const receive = (message: WorkerMessage) => {
      if (message.type === 'question')
        return void (this.intelligence && answerQuestion(this.intelligence, message, port));
      clearTimeout(timer);
      if (message.type === 'finished') results.push(message.result);
      timer = setTimeout(expire, this.settings.scan.layer_timeout * 1000 + GRACE_MS, results.length);
    };
    // Timers and the task's end can both overtake messages that are already in the port.
    const drain = () => {
      for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) receive(next.message);
    };
    const expire = (turn: number) => {
      drain();
      if (results.length === turn) stop.abort();
    };
    port.on('message', receive);

    const ending = await piscina
      .run({ stage, port: workerPort }, { transferList: [workerPort], signal: stop.signal })
      .catch((error: unknown) => error);
    drain();
    clearTimeout(timer);
    port.close();
    this.failQueueIfDeserted(piscina);
    this.refuseIfClosed();

    const culprit = stage.layers[results.length];
    if (culprit) results.push(withoutReport(culprit.id, 'failed', this.explain(ending, stop.signal.aborted)));
    return results;
  }

  private explain(ending: unknown, timedOut: boolean): string {
    const { layer_timeout, worker_memory } = this.settings.scan;
    if (timedOut) return timeIsUp(layer_timeout);
    const outOfMemory = ending instanceof Error && 'code' in ending && ending.code === 'ERR_WORKER_OUT_OF_MEMORY';
    if (outOfMemory) return `needed more than ${worker_memory} MiB (SVC_SCAN_WORKER_MEMORY)`;
    return `ended its thread: ${causeOf(ending)}`;
  }

  private refuseIfClosed(): void {
    if (this.closed) throw new Error('The host was closed during the scan');
  }

  private async start(): Promise<Piscina<WorkerTask, void>> {
    const [{ Piscina }, { resolve }] = await Promise.all([import('piscina'), import('import-meta-resolve')]);
    const { log, scan } = this.settings;
    const piscina = new Piscina<WorkerTask, void>({
      // A worker runs the build, whatever conditions and loaders this process was started with.
      filename: resolve('svc-scanner/worker', import.meta.url),
      execArgv: [],
      workerData: {
        log,
        timeLimit: scan.layer_timeout,
        builtIn: this.intelligence === undefined,
      } satisfies WorkerSetup,
      // Half of V8's usual young heap costs no time that can be measured.
      resourceLimits: { maxOldGenerationSizeMb: scan.worker_memory, maxYoungGenerationSizeMb: 24 },
      minThreads: 1,
      maxThreads: this.threads,
      idleTimeout: Infinity,
      stricterFIFO: true,
      recordTiming: false,
      // Otherwise an idle worker blocks, and holds back what its layers printed.
      atomics: 'disabled',
    });
    return piscina.on('error', (error) => {
      this.logger.warn('A worker ended outside a scan', { cause: causeOf(error) });
      this.failQueueIfDeserted(piscina);
    });
  }

  /** Once a worker has failed to start, piscina replaces none, and what is queued would wait for ever. */
  private failQueueIfDeserted(piscina: Piscina<WorkerTask, void>): void {
    if (piscina.threads.length === 0) void piscina.destroy();
  }
}
