import { inspect } from 'node:util';
import { safeText } from '../../core/text/evidence.js';

/** What a plugin threw, as one safe line. It may have thrown anything, and may quote a skill. */
export function causeOf(thrown: unknown): string {
  const message = thrown instanceof Error ? thrown.message || thrown.name : thrown;
  return safeText(typeof message === 'string' ? message : inspect(message, { breakLength: Infinity }), 400);
}

export function timeIsUp(seconds: number): string {
  return `took longer than ${seconds} s (SVC_SCAN_LAYER_TIMEOUT)`;
}

/** Stops waiting when the time is up, and aborts the signal. Only a worker's end stops a synchronous loop. */
export async function withinTime<Value>(
  seconds: number,
  work: (signal: AbortSignal) => Promise<Value>,
  complaint = timeIsUp(seconds),
): Promise<Value> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new Error(complaint);
      reject(error);
      controller.abort(error);
    }, seconds * 1000);
  });
  try {
    return await Promise.race([expiry, work(controller.signal)]);
  } finally {
    clearTimeout(timer);
  }
}
