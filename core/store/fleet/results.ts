import type { Knex } from 'knex';
import type { Scan } from '../../findings/scan.js';
import type { Holder, Place } from '../../fleet/records.js';
import { termsOf } from '../../fleet/terms.js';
import { toColumn } from '../columns.js';
import type { Database } from '../database.js';
import { among } from '../rows.js';
import { type MachineRow, machineOf } from './rows.js';

/** Which scan is the fleet's record of some content. */
export interface Standing {
  readonly number: number;
  readonly scan_id: string | null;
  readonly basis: string | null;
}

export type Scanned = Standing & { readonly scan_id: string };

/** A scan that is to take the place of `scan_id`. */
export interface Succession extends Standing {
  readonly matched: string;
}

const READ_AT_ONCE = 100;

/** False when another process got there first, or no machine has it any more. Runs in the scan's transaction. */
export async function succeed(database: Database, trx: Knex.Transaction, succession: Succession, scan: Scan) {
  const { number, scan_id, basis, matched } = succession;
  const changed = await trx('fleet_versions')
    .where({ number, scan_id })
    .update({
      scan_id: scan.scan_id,
      stored_hash: scan.content_hash,
      verdict: scan.verdict,
      outcome: scan.decision.outcome,
      // Only a scan tells which package an MCP server starts.
      version: toColumn(scan.placement?.version ?? null),
      purl: toColumn(scan.placement?.purl ?? null),
      basis,
      matched,
    });
  if (changed === 0) return false;
  await trx('fleet_terms').where({ version: number }).delete();
  const terms = termsOf(scan).map(({ facet, term }) => ({ version: number, facet, term: toColumn(term) }));
  await database.insert(trx, 'fleet_terms', terms);
  return true;
}

/** The scans of what is installed, and how far each has been kept up to date. */
export class FleetResults {
  constructor(private readonly database: Database) {}

  async standing(identity: string): Promise<Standing | undefined> {
    const sql = 'select number, scan_id, basis from fleet_versions where identity = ?';
    return (await this.database.select<Standing>(sql, [identity]))[0];
  }

  /** Whether some scan has not been held to this revision. It reads only the ends of an index. */
  async anyBehind(revision: string): Promise<boolean> {
    const sql = `select (select min(matched) from fleet_versions) as least, (select max(matched) from fleet_versions) as most`;
    const [ends = {}] = await this.database.select<Record<string, string | null>>(sql);
    return Object.values(ends).some((end) => end !== null && end !== revision);
  }

  /** A few of those that are banned, and have not been held to this revision. */
  bannedBehind(revision: string): Promise<Scanned[]> {
    const sql = `select number, scan_id, basis from fleet_versions where matched <> ?
      and stored_hash in (select content_hash from rulings where kind = 'ban' and not revoked) limit ${READ_AT_ONCE}`;
    return this.database.select(sql, [revision]);
  }

  /** The next few after a number: all of them, or those that have not been held to a revision. */
  after(number: number, unless = ''): Promise<Scanned[]> {
    const sql = `select number, scan_id, basis from fleet_versions where number > ? and matched <> ?
      order by number limit ${READ_AT_ONCE}`;
    return this.database.select(sql, [number, unless]);
  }

  /** Notes that these scans still stand. One that has been succeeded meanwhile is left alone. */
  async confirm(scanIds: readonly string[], fields: Pick<Succession, 'matched'> & Partial<Standing>): Promise<void> {
    if (scanIds.length === 0) return;
    await this.database.write(
      async (trx) =>
        trx('fleet_versions')
          .where(among(trx, 'scan_id', scanIds))
          .update(fields),
      'fleet',
    );
  }

  async holders(version: number): Promise<Holder[]> {
    const sql =
      'select machines.*, places from installs join machines on number = machine where version = ? order by name';
    return (await this.database.select<MachineRow & { places: string }>(sql, [version])).map((row) => {
      const { id, name, labels, last_seen } = machineOf(row);
      return { id, name, labels, last_seen, targets: (JSON.parse(row.places) as Place[]).map(({ target }) => target) };
    });
  }
}
