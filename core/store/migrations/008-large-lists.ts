import type { Knex } from 'knex';

const FILTERS = ['risk_score', 'verdict', 'key_id'];

/** Whichever index a list walks, it holds every other filter, so that a count reads no row. */
async function coverScans(db: Knex): Promise<void> {
  await db.schema.alterTable('scans', (table) => {
    for (const first of ['verdict', 'content_hash', 'key_id']) {
      table.dropIndex([first, 'created_at', 'added', 'risk_score']);
      const rest = FILTERS.filter((column) => column !== first);
      table.index([first, 'created_at', 'added', ...rest], `scans_by_${first}`);
    }
  });
}

/** A label repeats what its scan is filtered and ordered by, none of which ever changes. */
async function coverLabels(db: Knex): Promise<void> {
  await db.schema.renameTable('scan_labels', 'bare_labels');
  await db.schema.createTable('scan_labels', (table) => {
    table.bigInteger('scan').notNullable().references('scans.added').onDelete('CASCADE');
    for (const name of ['name', 'value', 'verdict']) table.text(name).notNullable();
    table.text('key_id');
    table.integer('risk_score').notNullable();
    table.bigInteger('created_at').notNullable();
  });
  const columns = `scan, name, value, created_at, ${FILTERS}`;
  await db.raw(`insert into scan_labels (${columns}) select ${columns} from bare_labels join scans on added = scan`);
  await db.schema.dropTable('bare_labels');
  await db.schema.alterTable('scan_labels', (table) => {
    table.unique(['scan', 'name']);
    table.index(['name', 'value', 'created_at', 'scan', ...FILTERS], 'scan_labels_by_label');
  });
}

/** A year has too many hours to add up for each rule. `day` counts days since the epoch. */
async function addDailyTotals(db: Knex): Promise<void> {
  await db.schema.createTable('daily_findings', (table) => {
    table.text('facet').notNullable();
    table.bigInteger('day').notNullable();
    table.text('name').notNullable();
    table.bigInteger('total').notNullable();
    table.primary(['facet', 'day', 'name']);
  });
  await db.raw(`insert into daily_findings (facet, day, name, total)
    select facet, hour / 24, name, sum(total) from hourly_findings group by facet, hour / 24, name`);
}

export async function up(db: Knex): Promise<void> {
  await coverScans(db);
  await coverLabels(db);
  await addDailyTotals(db);
}
