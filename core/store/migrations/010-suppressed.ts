import type { Knex } from 'knex';

/** Null for a scan to which no policy was applied. */
export async function up(db: Knex): Promise<void> {
  await db.schema.alterTable('scan_details', (table) => table.text('suppressed'));
}
