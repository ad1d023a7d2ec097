import type { Knex } from 'knex';
import type { Attributed, Intelligence, IntelRevision } from '../intel/intelligence.js';
import type { Publisher, Signature } from '../intel/model.js';
import { fromColumn, isoTime, toColumn } from './columns.js';
import type { Database } from './database.js';
import { reserveInsertionTimes } from './insertion-clock.js';
import { type SignatureRow, signatureOf } from './intelligence-rows.js';
import { batches } from './rows.js';

/**
 * Every write to the intelligence calls this. The revision is an insertion time and not a count, so that two databases
 * with different contents do not share one. `asOf` is how recent the new intelligence is.
 */
export async function raiseRevision(trx: Knex.Transaction, asOf: number): Promise<void> {
  await trx('intelligence_revision').update({ revision: await reserveInsertionTimes(trx, 1) });
  await trx('intelligence_revision').where('updated_at', '<', asOf).update({ updated_at: asOf });
}

const attributed = (db: Knex, table: string): Knex.QueryBuilder =>
  db(table).leftJoin('campaigns', 'campaigns.id', 'campaign_id').select(`${table}.*`, { campaign: 'campaigns.name' });

async function enabledSignatures(query: Knex.QueryBuilder): Promise<Attributed<Signature>[]> {
  const rows: Attributed<SignatureRow>[] = await query.where({ enabled: true });
  return rows
    .sort((a, b) => a.added - b.added)
    .map((row) => ({ ...signatureOf(row), campaign: fromColumn(row.campaign) }));
}

export class StoredIntelligence implements Intelligence {
  constructor(private readonly database: Database) {}

  async revision(): Promise<IntelRevision> {
    const row = await this.database.read(async (db) => db('intelligence_revision').first());
    return { id: String(row.revision), source: 'database', updated_at: isoTime(row.updated_at) };
  }

  async lookup(keys: readonly string[]): Promise<Attributed<Signature>[]> {
    const found: Attributed<Signature>[][] = [];
    // A read for each batch, so that a skill with very many indicators lets other queries through.
    for (const batch of batches([...new Set(keys)].map(toColumn))) {
      found.push(
        await this.database.read((db) => enabledSignatures(attributed(db, 'signatures').whereIn('lookup_key', batch))),
      );
    }
    return found.flat();
  }

  patterns(): Promise<Attributed<Signature>[]> {
    return this.database.read((db) => enabledSignatures(attributed(db, 'signatures').whereNull('lookup_key')));
  }

  async publishers(handles: readonly string[]): Promise<Attributed<Publisher>[]> {
    const rows: Attributed<Publisher>[] = [];
    for (const batch of batches([...new Set(handles.map((handle) => toColumn(handle.toLowerCase())))])) {
      rows.push(...(await this.database.read(async (db) => attributed(db, 'publishers').whereIn('handle', batch))));
    }
    return rows.map((row) => ({
      ...row,
      handle: fromColumn(row.handle),
      is_known_threat_actor: Boolean(row.is_known_threat_actor),
      campaign: fromColumn(row.campaign),
    }));
  }
}
