import type { Knex } from 'knex';
import { InputError } from '../input-error.js';
import { VERSION } from '../version.js';
import type { Database } from './database.js';
import { up as records } from './migrations/001-records.js';
import { up as hourlyTotals } from './migrations/002-hourly-totals.js';
import { up as deliveries } from './migrations/003-deliveries.js';
import { up as schedules } from './migrations/004-schedules.js';
import { up as cache } from './migrations/005-cache.js';
import { up as signatureOrigins } from './migrations/006-signature-origins.js';
import { up as postgres } from './migrations/007-postgres.js';
import { up as largeLists } from './migrations/008-large-lists.js';
import { up as scanJobs } from './migrations/009-scan-jobs.js';
import { up as suppressed } from './migrations/010-suppressed.js';
import { up as retiredIntelligence } from './migrations/011-retired-intelligence.js';
import { up as judgements } from './migrations/012-judgements.js';
import { up as runCompleteness } from './migrations/013-run-completeness.js';
import { up as unmasked } from './migrations/014-unmasked.js';
import { up as acts } from './migrations/015-acts.js';
import { up as decisionLevel } from './migrations/016-decision-level.js';
import { up as runDecision } from './migrations/017-run-decision.js';
import { up as components } from './migrations/018-components.js';
import { up as reportEditions } from './migrations/019-report-editions.js';
import { up as decisionReasons } from './migrations/020-decision-reasons.js';
import { up as fleet } from './migrations/021-fleet.js';
import { up as feeds } from './migrations/022-feeds.js';
import { up as rulings } from './migrations/023-rulings.js';
import { up as receipts } from './migrations/024-receipts.js';
import { up as nameSearch } from './migrations/025-name-search.js';
import { up as scanSlices } from './migrations/026-scan-slices.js';
import { countOf } from './rows.js';

/** A migration's number is its place here. One that has been released never changes. */
const MIGRATIONS = [
  records,
  hourlyTotals,
  deliveries,
  schedules,
  cache,
  signatureOrigins,
  postgres,
  largeLists,
  scanJobs,
  suppressed,
  retiredIntelligence,
  judgements,
  runCompleteness,
  unmasked,
  acts,
  decisionLevel,
  runDecision,
  components,
  reportEditions,
  decisionReasons,
  fleet,
  feeds,
  rulings,
  receipts,
  nameSearch,
  scanSlices,
];

/** How many migrations the database has had. It only reads, and throws for one that is not ours to change. */
async function appliedCount(db: Knex, database: Database): Promise<number> {
  if (!(await database.isOurs(db))) {
    throw new InputError('invalid', `${database.name} is not an svc database, and was left as it is`);
  }
  const applied = (await db.schema.hasTable('migrations')) ? await countOf(db('migrations')) : 0;
  if (applied <= MIGRATIONS.length) return applied;
  throw new InputError(
    'invalid',
    `${database.name} is from a newer release (schema ${applied}; svc ${VERSION} knows ${MIGRATIONS.length}), and was left as it is. Upgrade svc`,
  );
}

export async function migrate(database: Database): Promise<void> {
  const upToDate = (await database.read((db) => appliedCount(db, database))) === MIGRATIONS.length;
  await database.adopt();
  if (!upToDate) await applyMigrations(database);
  const left = await database.read((db) => countOf(db('unmasked')));
  if (left > 0) await (await import('./mask-stored.js')).maskStored(database);
}

async function applyMigrations(database: Database): Promise<void> {
  await database.write(async (trx) => {
    // Asked again under the lock: another process may have got there first.
    const applied = await appliedCount(trx, database);
    if (applied === 0) {
      await trx.schema.createTable('migrations', (table) => {
        table.integer('number').primary();
        table.bigInteger('applied_at').notNullable();
      });
    }
    for (const [index, up] of [...MIGRATIONS.entries()].slice(applied)) {
      await up(trx);
      await trx('migrations').insert({ number: index + 1, applied_at: Date.now() });
    }
  }, 'schema');
}
