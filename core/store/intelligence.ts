import type { Knex } from 'knex';
import type { Attributed, Intelligence, IntelRevision } from '../intel/intelligence.js';
import type { Publisher, Signature } from '../intel/model.js';
import { fromColumn, isoTime, toColumn } from './columns.js';
import type { Database } from './database.js';
import { reserveInsertionTimes } from './insertion-clock.js';
import { type SignatureRow, signatureOf } from './intelligence-rows.js';
import { sourcesOf } from './intelligence-sources.js';
import { batches, LISTED } from './rows.js';
import { StoreUnavailable } from './store-unavailable.js';

type RevisionRow = Record<'revision' | 'updated_at', number> & { readonly expired: number | null };

const REVISION = `select revision, updated_at,
  (select max(valid_until) from signatures where valid_until <= ?) as expired from intelligence_revision`;

/**
 * Every write to the intelligence calls this. The revision is an insertion time and not a count, so that two databases
 * with different contents do not share one. `asOf` is how recent the new intelligence is.
 */
export async function raiseRevision(trx: Knex.Transaction, asOf: number): Promise<void> {
  await trx('intelligence_revision').update({ revision: await reserveInsertionTimes(trx, 1) });
  await trx('intelligence_revision').where('updated_at', '<', asOf).update({ updated_at: asOf });
}

const attributed = (table: string, condition: string) =>
  `select ${table}.*, campaigns.name as campaign from ${table}
   left join campaigns on campaigns.id = campaign_id where ${condition}`;

export class StoredIntelligence implements Intelligence {
  constructor(private readonly database: Database) {}

  async revision(): Promise<IntelRevision> {
    const [row] = await this.database.select<RevisionRow>(REVISION, [Date.now()]);
    if (!row) throw new StoreUnavailable('The database is damaged');
    return {
      // An expiry changes what matches, and nothing is written when it comes.
      id: row.expired === null ? String(row.revision) : `${row.revision}-${row.expired}`,
      source: 'database',
      updated_at: isoTime(row.updated_at),
      sources: await sourcesOf(this.database),
    };
  }

  async lookup(keys: readonly string[]): Promise<Attributed<Signature>[]> {
    const found: Attributed<Signature>[][] = [];
    // A read for each batch, so that a skill with very many indicators lets other queries through.
    for (const batch of batches([...new Set(keys)].map(toColumn))) {
      found.push(await this.enabledSignatures(`lookup_key ${LISTED[this.database.engine]}`, JSON.stringify(batch)));
    }
    return found.flat();
  }

  patterns(): Promise<Attributed<Signature>[]> {
    return this.enabledSignatures('lookup_key is null');
  }

  async publishers(handles: readonly string[]): Promise<Attributed<Publisher>[]> {
    const sql = attributed('publishers', `handle ${LISTED[this.database.engine]}`);
    const rows: Attributed<Publisher>[] = [];
    for (const batch of batches([...new Set(handles.map((handle) => toColumn(handle.toLowerCase())))])) {
      rows.push(...(await this.database.select<Attributed<Publisher>>(sql, [JSON.stringify(batch)])));
    }
    return rows.map((row) => ({
      ...row,
      handle: fromColumn(row.handle),
      is_known_threat_actor: Boolean(row.is_known_threat_actor),
      campaign: fromColumn(row.campaign),
    }));
  }

  private async enabledSignatures(condition: string, ...values: string[]): Promise<Attributed<Signature>[]> {
    const sql = attributed('signatures', `enabled and (valid_until is null or valid_until > ?) and ${condition}`);
    const rows = await this.database.select<Attributed<SignatureRow>>(sql, [Date.now(), ...values]);
    return rows
      .sort((a, b) => a.added - b.added)
      .map((row) => ({ ...signatureOf(row), campaign: fromColumn(row.campaign) }));
  }
}
