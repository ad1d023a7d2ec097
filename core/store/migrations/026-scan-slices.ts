import type { Knex } from 'knex';

const UNUSED = ['verdict', 'key_id', 'kind', 'name'].map((filter) => `scans_by_${filter}`);

/** Slices answer the filters of lists, and the store makes them when it is opened. Each scan has its own labels. */
export async function up(db: Knex): Promise<void> {
  await db.schema.createTable('scan_slices', (table) => {
    table.bigInteger('last').primary();
    for (const name of ['first', 'earliest', 'latest']) table.bigInteger(name).notNullable();
    table.text('times').notNullable();
  });
  await db.schema.createTable('slice_fields', (table) => {
    table.text('field').notNullable();
    table.bigInteger('slice').notNullable().references('scan_slices.last').onDelete('CASCADE').index();
    for (const name of ['terms', 'entries']) table.text(name).notNullable();
    table.primary(['field', 'slice']);
  });
  await db.schema.dropTable('scan_labels');
  for (const index of [...UNUSED, 'scan_acts_kind_value_scan_index']) await db.raw(`drop index ${index}`);
}
