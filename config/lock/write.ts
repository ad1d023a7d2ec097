import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { accountName } from '../../core/account.js';
import { InputError } from '../../core/input-error.js';
import type { LockEntry, Signature } from '../../core/lock/lock.js';
import { lockText } from '../../core/lock/text.js';
import { causeOf } from '../../core/skill/member.js';
import { printable } from '../../core/text/evidence.js';
import { TrustedLocks } from '../trust/locks.js';
import { damageOf, readLock } from './read.js';

const DRAFT = /^\.(\d+)-[\da-f-]{36}\.tmp$/;
/** No write takes this long, so the draft's process number has gone to another process. */
const ABANDONED_MS = 30_000;

export const signedNow = (): Pick<Signature, 'by' | 'at'> => ({
  by: accountName() ?? 'unknown',
  at: new Date().toISOString().replace(/\.\d+/, ''),
});

function isAbandoned(draft: string, pid: number): boolean {
  try {
    if (Math.abs(Date.now() - fs.lstatSync(draft).mtimeMs) > ABANDONED_MS) return true;
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EPERM';
  }
}

/** Whether another writer is at work. It clears away what a killed one left. */
function hasRival(file: string, own: string): boolean {
  return fs.readdirSync(dirname(file)).some((name) => {
    const draft = join(dirname(file), name);
    const pid = name.startsWith(basename(file)) && DRAFT.exec(name.slice(basename(file).length))?.[1];
    if (!pid || draft === own) return false;
    if (!isAbandoned(draft, Number(pid))) return true;
    fs.rmSync(draft, { force: true });
    return false;
  });
}

/**
 * A writer's draft is also its turn. It makes one and then looks for others, so of two at least one steps back. No
 * name is used twice, so clearing away a dead writer's draft can never take a turn from the next.
 */
async function takeTurn(file: string): Promise<string> {
  for (;;) {
    const draft = `${file}.${process.pid}-${randomUUID()}.tmp`;
    fs.writeFileSync(draft, '', { flag: 'wx' });
    if (!hasRival(file, draft)) return draft;
    fs.rmSync(draft, { force: true });
    await sleep(10 + Math.random() * 90);
  }
}

/** Changes a lock as it is on disk by then. A reader, or a crash, finds the old one or the new. A damaged one stays. */
export async function changeLock(
  file: string,
  change: (entries: readonly LockEntry[]) => readonly LockEntry[],
): Promise<void> {
  let draft: string | undefined;
  try {
    fs.mkdirSync(dirname(file), { recursive: true });
    const destination = fs.existsSync(file) ? fs.realpathSync(file) : file;
    draft = await takeTurn(destination);
    const content = readLock(file);
    if ('fault' in content) throw new InputError('invalid', damageOf(file, content.fault));
    const text = lockText(change(content.entries));
    // A draft that was taken for abandoned is not made again.
    fs.writeFileSync(draft, text, { flag: 'r+', flush: true });
    if (fs.existsSync(destination)) fs.chmodSync(draft, fs.statSync(destination).mode & 0o777);
    const trusted = new TrustedLocks();
    // Before the turn ends, since the next writer compares the two.
    if (trusted.isAsTrusted(file)) trusted.trust(file, text);
    fs.renameSync(draft, destination);
  } catch (error) {
    if (draft !== undefined) fs.rmSync(draft, { force: true });
    if (error instanceof InputError) throw error;
    throw new InputError('invalid', printable(`the lock ${file} cannot be written: ${causeOf(error)}`));
  }
}
