import type { MessagePort } from 'node:worker_threads';
import type { Settings } from '../../config/schema.js';
import type { Intelligence } from '../contracts/index.js';
import type { LayerResult } from './layer-result.js';
import type { Stage } from './layer-runner.js';

/** What a worker is started with. */
export interface WorkerSetup {
  readonly log: Settings['log'];
  readonly timeLimit: number;
  /** The intelligence is the built-in one, so the worker need not ask the main thread. */
  readonly builtIn: boolean;
}

/** Each result goes over the port as soon as it is known, so a later layer's crash cannot take it along. */
export interface WorkerTask {
  readonly stage: Stage;
  readonly port: MessagePort;
}

export interface IntelQuestion {
  readonly type: 'question';
  readonly ticket: number;
  readonly method: keyof Intelligence;
  readonly keys: readonly string[];
}

/** Each message wakes the main thread, so one layer's end also stands for the next one's start. */
export type WorkerMessage =
  { readonly type: 'started' } | { readonly type: 'finished'; readonly result: LayerResult } | IntelQuestion;

export type IntelAnswer = { readonly ticket: number } & ({ readonly value: unknown } | { readonly error: string });
