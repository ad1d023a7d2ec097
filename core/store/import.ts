import type { Knex } from 'knex';
import type { ImportedCampaign } from '../intel/import/imported.js';
import type { ImportCounts, KnownCampaign, KnownSignature, Merge, MergeOptions } from '../intel/import/merge.js';
import { fromColumn, toColumn } from './columns.js';
import type { Database } from './database.js';
import { reserveInsertionTimes } from './insertion-clock.js';
import { raiseRevision } from './intelligence.js';
import { campaignRow, signatureRow } from './intelligence-rows.js';
import { batches } from './rows.js';

async function knownCampaigns(db: Knex, names: readonly string[]): Promise<Map<string, KnownCampaign>> {
  const known = new Map<string, KnownCampaign>();
  for (const batch of batches([...new Set(names)].map(toColumn))) {
    for (const { id, name, iocs } of await db('campaigns').whereIn('name', batch).select('id', 'name', 'iocs')) {
      const rows: KnownSignature[] = await db('signatures')
        .where({ campaign_id: id })
        .select('id', 'pattern_type', 'pattern_value', 'ioc_type', 'source', 'enabled');
      const signatures = rows.map((row) => ({ ...row, pattern_value: fromColumn(row.pattern_value) }));
      known.set(fromColumn(name), { id, iocs: JSON.parse(iocs), signatures });
    }
  }
  return known;
}

/** For SQLite knex writes a many-row insert as a union of selects, which is slower than a list of values. */
async function insertRows(trx: Knex, table: string, rows: readonly object[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const values = Array(rows.length).fill(`(${columns.map(() => '?')})`);
  const bindings: Knex.Value[] = [];
  for (const row of rows) for (const column of columns) bindings.push(Reflect.get(row, column));
  await trx.raw(`insert into ${table} (${columns}) values ${values}`, bindings);
}

async function apply(trx: Knex.Transaction, merge: Merge): Promise<void> {
  const { newCampaigns, grownCampaigns, newSignatures, superseded } = merge;
  const count = newCampaigns.length + grownCampaigns.length + newSignatures.length;
  if (count === 0) return;
  let added = await reserveInsertionTimes(trx, count);
  for (const batch of batches(newCampaigns)) {
    await insertRows(
      trx,
      'campaigns',
      batch.map((campaign) => campaignRow(campaign, added++)),
    );
  }
  for (const { id, iocs } of grownCampaigns)
    await trx('campaigns')
      .where({ id })
      .update({ iocs: JSON.stringify(iocs) });
  for (const batch of batches(superseded)) await trx('signatures').whereIn('id', batch).delete();
  for (const batch of batches(newSignatures)) {
    await insertRows(
      trx,
      'signatures',
      batch.map((signature) => signatureRow(signature, added++)),
    );
  }
  await raiseRevision(trx, Date.now());
}

export class ImportRepository {
  constructor(private readonly database: Database) {}

  /** Compares and writes in one transaction, so that two imports at once add nothing twice. */
  async merge(
    campaigns: readonly ImportedCampaign[],
    options: MergeOptions & { readonly dryRun: boolean },
  ): Promise<ImportCounts> {
    const { Merge } = await import('../intel/import/merge.js');
    const names = campaigns.map(({ name }) => name);
    const plan = async (db: Knex) => new Merge(campaigns, await knownCampaigns(db, names), options);
    if (options.dryRun) return (await this.database.read(plan)).counts;
    return this.database.write(async (trx) => {
      const merge = await plan(trx);
      await apply(trx, merge);
      return merge.counts;
    });
  }
}
