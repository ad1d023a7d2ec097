import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import { sha256Of } from '../../digest.js';
import type { Database } from '../database.js';
import type { DeliveryScope, PendingDelivery, Retry } from '../deliveries.js';
import { countOf, insertAll } from '../rows.js';
import { addTasks } from './engine.js';

/** A task's payload. It names one attempt, so a task that runs again after its outcome was stored finds nothing. */
export type DeliveryTicket = Pick<PendingDelivery, 'id' | 'claim'>;

const CARRIED = 'queue:';
const newClaim = () => CARRIED + randomUUID();

/** One for each destination, so that only a process which has the address takes its deliveries. */
export const deliveryTask = ({ notifier, destination }: DeliveryScope): string =>
  sha256Of(JSON.stringify([notifier, destination]));

function carry(trx: Knex.Transaction, deliveries: readonly PendingDelivery[]): Promise<void> {
  const tasks = deliveries.map((delivery) => ({
    identifier: deliveryTask(delivery),
    payload: { id: delivery.id, claim: delivery.claim },
    delay_ms: Math.max(0, Number(delivery.due_at) - Date.now()),
  }));
  return addTasks(trx, 'svc_delivery_queue', tasks);
}

export async function queueDeliveries(trx: Knex.Transaction, deliveries: readonly PendingDelivery[]): Promise<void> {
  const claimed = deliveries.map((delivery) => ({ ...delivery, claim: newClaim() }));
  await insertAll(trx, 'deliveries', claimed);
  await carry(trx, claimed);
}

/** A delivery's row says what is still to be sent, and a task for each attempt says when and by whom. */
export class QueuedDeliveries {
  constructor(private readonly database: Database) {}

  get({ id, claim }: DeliveryTicket): Promise<PendingDelivery | undefined> {
    return this.database.read(async (db) => db('deliveries').where({ id, claim }).first());
  }

  count(scope: DeliveryScope): Promise<number> {
    return this.database.read((db) => countOf(db('deliveries').where(scope)));
  }

  putBack({ id, claim }: DeliveryTicket, retry: Retry): Promise<void> {
    return this.requeue((rows) => rows.where({ id, claim }), retry);
  }

  /** Queues those that came from SQLite, which have no task. */
  adopt(): Promise<void> {
    return this.requeue((rows) => rows.whereNull('claim').orWhereNot('claim', 'like', `${CARRIED}%`));
  }

  /** Deletes the tasks of deliveries that have expired. No process has their address, so none would run them. */
  async dropTasks(dueBefore: number): Promise<void> {
    const old = 'select id from svc_delivery_queue.jobs where run_at < ?';
    await this.database.write(async (trx) =>
      trx.raw(`select count(*) from svc_delivery_queue.complete_jobs(array(${old}))`, [new Date(dueBefore)]),
    );
  }

  private requeue(select: (rows: Knex.QueryBuilder) => Knex.QueryBuilder, retry?: Retry): Promise<void> {
    return this.database.write(async (trx) => {
      const changes = { ...retry, claim: newClaim() };
      await carry(trx, await select(trx('deliveries')).update(changes).returning('*'));
    });
  }
}
