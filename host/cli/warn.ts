import { printable } from '../../core/text/evidence.js';

/** One line on stderr, in place of the progress bar if one is showing. */
export function warn(cause: unknown): void {
  if (process.stderr.isTTY) process.stderr.write('\r\u001b[K');
  process.stderr.write(`svc: ${printable(cause instanceof Error ? cause.message : String(cause))}\n`);
}
