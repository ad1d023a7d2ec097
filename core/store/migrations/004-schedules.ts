import type { Knex } from 'knex';

export async function up(db: Knex): Promise<void> {
  await db.schema.createTable('jobs', (table) => {
    table.increments('position');
    for (const name of ['id', 'name']) table.text(name).notNullable().unique();
    for (const name of ['target_path', 'schedule']) table.text(name).notNullable();
    table.text('layers');
    table.boolean('enabled').notNullable();
    table.bigInteger('last_run');
    table.bigInteger('next_run').index();
    table.bigInteger('created_at').notNullable();
  });
  await db.schema.createTable('job_runs', (table) => {
    table.increments('position');
    table.text('id').notNullable().unique();
    table.text('job_id').notNullable().references('jobs.id').onDelete('CASCADE').index();
    table.text('status').notNullable().index();
    for (const name of ['scan_id', 'verdict', 'error']) table.text(name);
    table.integer('risk_score');
    table.bigInteger('started_at').notNullable();
    table.bigInteger('completed_at');
    // Whose run it is, and when that process last showed that it is alive.
    table.text('machine').notNullable();
    table.integer('pid').notNullable();
    table.bigInteger('heartbeat').notNullable();
  });
}
