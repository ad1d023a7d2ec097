import type { Knex } from 'knex';

export async function up(db: Knex): Promise<void> {
  await db.schema.createTable('cache', (table) => {
    table.text('key').primary();
    table.text('value').notNullable();
    table.integer('size').notNullable();
    table.bigInteger('set_at').notNullable();
    table.bigInteger('expires_at').notNullable().index();
    table.index(['set_at', 'size']);
  });
}
