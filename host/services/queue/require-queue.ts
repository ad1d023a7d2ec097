import type { Settings } from '../../../config/schema.js';
import { InputError } from '../../../core/input-error.js';
import type { Queue } from '../../../core/store/queue/queue.js';
import type { Store } from '../../../core/store/store.js';

const needsPostgres = (what: string) =>
  new InputError('conflict', `${what} needs PostgreSQL: set SVC_DATABASE_URL. "svc db copy" moves a SQLite database`);

/** For a command, which says so before it creates a SQLite file. */
export function requirePostgres({ db }: Settings, what: string): void {
  if (!db.url) throw needsPostgres(what);
}

export function queueOf({ queue }: Store): Queue {
  if (!queue) throw needsPostgres('The job queue');
  return queue;
}
