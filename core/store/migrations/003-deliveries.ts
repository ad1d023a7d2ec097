import type { Knex } from 'knex';

/** Only what is still to be sent. A claim moves `due_at` on, so an attempt that a crash cut off falls due again. */
export async function up(db: Knex): Promise<void> {
  await db.schema.createTable('deliveries', (table) => {
    table.text('id').primary();
    table.text('scan_id').notNullable();
    table.text('notifier').notNullable();
    table.text('destination').notNullable();
    table.text('payload').notNullable();
    table.text('queued_by').notNullable();
    table.integer('failures').notNullable();
    table.bigInteger('due_at').notNullable();
    table.text('claim');
    table.index(['notifier', 'destination', 'due_at']);
  });
}
