import type { Knex } from 'knex';

export async function up(db: Knex): Promise<void> {
  await db.schema.alterTable('signatures', (table) => table.text('origin'));
  await db.raw('create index signatures_origin_index on signatures (origin) where origin is not null');
}
