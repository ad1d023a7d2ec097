import { Worker } from 'node:worker_threads';
import type { Settings } from '../../config/schema.js';
import { InputError, type InputFault } from '../../core/input-error.js';
import { refuseIfTooLarge } from '../../core/intel/import/limits.js';
import type { ImportCounts } from '../../core/intel/import/merge.js';
import { StoreUnavailable } from '../../core/store/store-unavailable.js';
import type { IntelDocument } from '../contracts/index.js';
import { causeOf } from '../runtime/failure.js';
import { inject, injectable } from '../runtime/injection.js';
import { SETTINGS } from '../runtime/tokens.js';

/** The young generation is twice the default, as an import makes many short-lived objects. */
const MEMORY = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 96 };

export interface IngestRequest {
  /** The id of an importer. */
  readonly format: string;
  readonly document: IntelDocument;
  readonly merge: boolean;
  readonly dryRun: boolean;
}

export interface IngestResult extends ImportCounts {
  readonly errors: readonly string[];
}

export type IngestMessage =
  | { readonly type: 'reading' | 'read' }
  | { readonly type: 'done'; readonly result: IngestResult }
  | { readonly type: 'refused'; readonly fault: InputFault | 'unavailable'; readonly message: string };

/** Imports take turns: they would wait for each other's lock anyway, each with its document in memory. */
let lastTurn: Promise<unknown> = Promise.resolve();

/** Parsing and SQLite are both synchronous, so an import gets a thread and a connection of its own. */
@injectable()
export class Ingest {
  constructor(@inject(SETTINGS) private readonly settings: Settings) {}

  async run(request: IngestRequest): Promise<IngestResult> {
    refuseIfTooLarge(Buffer.byteLength(request.document.text));
    const turn = lastTurn.then(() => this.onWorker(request));
    lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async onWorker(request: IngestRequest): Promise<IngestResult> {
    const { resolve: locate } = await import('import-meta-resolve');
    const worker = new Worker(new URL(locate('svc-scanner/ingest-worker', import.meta.url)), {
      execArgv: [],
      workerData: { settings: this.settings, request },
      resourceLimits: MEMORY,
    });
    const seconds = this.settings.ingest.timeout;
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise((resolve, reject) => {
        const fail = (cause: string) =>
          reject(new InputError('invalid', `The ${request.format} import failed: ${cause}`));
        worker.on('error', (error) => fail(causeOf(error)));
        worker.on('exit', () => fail('the importer ended without an answer'));
        worker.on('message', (message: IngestMessage) => {
          clearTimeout(timer);
          if (message.type === 'reading') {
            timer = setTimeout(fail, seconds * 1000, `reading took longer than ${seconds} s (SVC_INGEST_TIMEOUT)`);
          } else if (message.type === 'done') resolve(message.result);
          else if (message.type === 'refused') {
            const { fault, message: reason } = message;
            reject(fault === 'unavailable' ? new StoreUnavailable(reason) : new InputError(fault, reason));
          }
        });
      });
    } finally {
      clearTimeout(timer);
      await worker.terminate();
    }
  }
}
