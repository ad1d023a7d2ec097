import { hostname } from 'node:os';

export const HEARTBEAT_MS = 5000;
/** Far longer than a live process is kept from writing by a lock or an import. */
const LONGEST_SILENCE_MS = 60_000;

/** The process that a run is under way in. */
export interface RunOwner {
  readonly machine: string;
  readonly pid: number;
  readonly heartbeat: number;
}

export const thisProcess = (): RunOwner => ({ machine: hostname(), pid: process.pid, heartbeat: Date.now() });

function exists(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Silence covers what the process table cannot tell: another machine, or an id that has been given out again. */
export function isGone({ machine, pid, heartbeat }: RunOwner): boolean {
  return Date.now() - heartbeat > LONGEST_SILENCE_MS || (machine === hostname() && !exists(pid));
}
