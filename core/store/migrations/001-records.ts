import type { Knex } from 'knex';

async function createScans(db: Knex): Promise<void> {
  await db.schema.createTable('scans', (table) => {
    table.bigInteger('added').primary();
    table.text('scan_id').notNullable().unique();
    for (const name of ['target', 'status', 'verdict', 'overall_severity', 'content_hash', 'labels']) {
      table.text(name).notNullable();
    }
    for (const name of ['skill_name', 'skill_author', 'key_id']) table.text(name);
    for (const name of ['risk_score', 'finding_count', 'duration_ms']) table.integer(name).notNullable();
    table.boolean('complete').notNullable();
    table.bigInteger('created_at').notNullable();
    // Each ends in the order of the lists, then the score, so that a page is found without reading a row.
    for (const filter of [[], ['verdict'], ['content_hash'], ['key_id']]) {
      table.index([...filter, 'created_at', 'added', 'risk_score']);
    }
    table.index(['content_hash', 'target', 'added']);
  });
  const scanOf = (table: Knex.CreateTableBuilder) =>
    table.bigInteger('scan').notNullable().references('scans.added').onDelete('CASCADE');
  // JSON, apart from the rows that lists read. It is kept as text because PostgreSQL's jsonb refuses NUL.
  await db.schema.createTable('scan_details', (table) => {
    scanOf(table).primary();
    for (const name of ['indicators', 'file_hashes', 'revisions', 'capabilities', 'coverage', 'findings']) {
      table.text(name).notNullable();
    }
  });
  await db.schema.createTable('scan_labels', (table) => {
    scanOf(table).index();
    table.text('name').notNullable();
    table.text('value').notNullable();
    table.primary(['name', 'value', 'scan']);
  });
}

async function createIntelligence(db: Knex): Promise<void> {
  await db.schema.createTable('campaigns', (table) => {
    table.text('id').primary();
    table.bigInteger('added').notNullable().unique();
    table.text('name').notNullable().index();
    for (const name of ['description', 'attributed_to', 'iocs', 'status']) table.text(name).notNullable();
    for (const name of ['first_seen', 'last_seen']) table.text(name);
    table.integer('total_skills_affected').notNullable();
  });
  await db.schema.createTable('signatures', (table) => {
    table.text('id').primary();
    table.bigInteger('added').notNullable().unique();
    // Null for a signature that is matched against text.
    table.text('lookup_key').index();
    for (const name of ['name', 'description', 'severity', 'category', 'pattern_type', 'pattern_value', 'source']) {
      table.text(name).notNullable();
    }
    table.double('confidence').notNullable();
    table.text('ioc_type');
    table.text('campaign_id').index();
    table.boolean('enabled').notNullable();
    for (const name of ['created_at', 'updated_at']) table.bigInteger(name).notNullable();
  });
  await db.schema.createTable('publishers', (table) => {
    table.text('handle').primary();
    table.boolean('is_known_threat_actor').notNullable();
    table.integer('reputation_score').notNullable();
    table.text('campaign_id');
  });
  await db.schema.createTable('seeded', (table) => table.text('id').primary());
  await db.schema.createTable('intelligence_revision', (table) => {
    for (const name of ['revision', 'updated_at']) table.bigInteger(name).notNullable();
  });
  await db('intelligence_revision').insert({ revision: 0, updated_at: 0 });
}

async function createAccess(db: Knex): Promise<void> {
  await db.schema.createTable('api_keys', (table) => {
    table.increments('position');
    for (const name of ['id', 'key_hash']) table.text(name).notNullable().unique();
    for (const name of ['name', 'role']) table.text(name).notNullable();
    table.boolean('is_active').notNullable();
    table.bigInteger('created_at').notNullable();
    table.bigInteger('last_used');
  });
  await db.schema.createTable('audit', (table) => {
    table.bigIncrements('id');
    table.bigInteger('timestamp').notNullable();
    for (const name of ['action', 'outcome']) table.text(name).notNullable();
    for (const name of ['actor', 'resource', 'ip', 'request_id']) table.text(name);
    for (const filter of ['actor', 'action', 'outcome']) table.index([filter, 'id']);
  });
}

export async function up(db: Knex): Promise<void> {
  await db.schema.createTable('insertion_clock', (table) => table.bigInteger('latest').notNullable());
  await db('insertion_clock').insert({ latest: 0 });
  await createScans(db);
  await createIntelligence(db);
  await createAccess(db);
}
