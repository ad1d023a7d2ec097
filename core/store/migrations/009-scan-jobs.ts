import type { Knex } from 'knex';

/** They stay empty on SQLite. The jobs' order, locks and retries are in graphile-worker's own schemas. */
export async function up(db: Knex): Promise<void> {
  await db.schema.createTable('scan_jobs', (table) => {
    table.text('id').primary();
    table.text('status').notNullable();
    table.text('target').notNullable();
    table.binary('content');
    table.integer('attempts').notNullable();
    table.bigInteger('created_at').notNullable();
    table.bigInteger('ended_at');
    table.text('scan_id');
    table.text('verdict');
    table.text('reason');
    table.text('sweep').index();
    table.text('stamp');
  });
  await db.schema.createTable('queue_heartbeats', (table) => {
    table.text('pool').primary();
    table.text('queue').notNullable();
    table.bigInteger('seen_at').notNullable();
  });
}
