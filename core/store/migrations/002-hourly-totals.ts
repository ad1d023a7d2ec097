import type { Knex } from 'knex';

/** `hour` counts hours since the epoch. Each key leads with what its queries filter on. */
export async function up(db: Knex): Promise<void> {
  await db.schema.createTable('hourly_scans', (table) => {
    table.integer('hour').notNullable();
    table.text('verdict').notNullable();
    table.bigInteger('total').notNullable();
    table.double('risk_sum').notNullable();
    table.primary(['hour', 'verdict']);
  });
  // A finding is counted once by its rule, once by its layer and once by its severity.
  await db.schema.createTable('hourly_findings', (table) => {
    table.text('facet').notNullable();
    table.integer('hour').notNullable();
    table.text('name').notNullable();
    table.bigInteger('total').notNullable();
    table.primary(['facet', 'hour', 'name']);
  });
}
