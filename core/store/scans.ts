import { setTimeout as sleep } from 'node:timers/promises';
import type { Knex } from 'knex';
import type { Scan } from '../findings/scan.js';
import { actRows, storedActs } from './act-rows.js';
import { toColumn } from './columns.js';
import type { Database } from './database.js';
import type { PendingDelivery } from './deliveries.js';
import { type Succession, succeed } from './fleet/results.js';
import { GroupCommit } from './group-commit.js';
import { reserveInsertionTimes } from './insertion-clock.js';
import { addJudgements } from './judgements.js';
import { queueDeliveries } from './queue/queued-deliveries.js';
import { completeJob, type JobEnding } from './queue/scan-jobs.js';
import { among, countOf, type Page, type Paging } from './rows.js';
import {
  type DecisionColumns,
  detailColumns,
  type ListedScan,
  listedScanOf,
  type ScanColumns,
  type ScanOrigin,
  type StoredScan,
  scanColumns,
  storedScanOf,
} from './scan-rows.js';
import { type ScanFilter, searchScans } from './scan-search.js';
import { dropSlicesOf, sliceScans } from './slices/upkeep.js';
import { addToTotals } from './totals.js';

export type { ListedScan, ScanFilter, ScanOrigin, StoredScan };

/** What one caller stores, all or none. */
interface Saving {
  readonly scans: readonly StoredScan[];
  readonly deliveries: readonly PendingDelivery[];
  readonly job?: JobEnding;
  readonly succession?: Succession;
}

const READ_AT_ONCE = 50;
/** So many scans are stored between two looks at whether a slice is due. */
const SLICING_STEP = 512;
const PRUNED_AT_ONCE = 2000;
/** Long enough for a writer in another process to get its turn. */
const PRUNING_PAUSE_MS = 25;

/** The scans that no later one of the same content and target has followed. */
function latestScans(db: Knex): Knex.QueryBuilder {
  const later = db({ later: 'scans' })
    .where('later.content_hash', db.ref('scans.content_hash'))
    .where('later.target', db.ref('scans.target'))
    // PostgreSQL's index holds only this much of a target.
    .whereRaw('substr(later.target, 1, 400) = substr(scans.target, 1, 400)')
    .where('later.added', '>', db.ref('scans.added'));
  // The fleet says itself which of its scans stand.
  const own = (table: string) => `coalesce(${table}.inventory, '') <> 'fleet'`;
  return db('scans')
    .whereRaw(own('scans'))
    .whereNotExists(later.whereRaw(own('later')).select('later.added'));
}

/** Nothing for one that has been pruned since its columns were read. */
async function wholeScan(db: Knex, columns: ScanColumns): Promise<StoredScan | undefined> {
  const details = await db('scan_details').where('scan', columns.added).first();
  return details && storedScanOf(columns, details, await storedActs(db, columns.added));
}

export class ScanRepository {
  private readonly savings = new GroupCommit<Saving>((group) =>
    this.database.write((trx) => this.insert(trx, group), group.some((one) => one.succession) ? 'fleet' : undefined),
  );
  private unsliced = 0;

  constructor(private readonly database: Database) {}

  /** All of them or none. The scan of a job that has already ended is dropped, with its deliveries. */
  async save(
    scans: readonly (Scan & Partial<ScanOrigin>)[],
    origin: ScanOrigin,
    deliveries: readonly PendingDelivery[] = [],
    job?: JobEnding,
  ): Promise<void> {
    if (scans.length === 0) return;
    // The skills of a batch each bring their own labels.
    await this.add({ scans: scans.map((scan) => ({ ...origin, ...scan })), deliveries, job });
  }

  /** Makes it the fleet's record of its content. It is dropped, with its deliveries, if another has become that. */
  saveInFleet(scan: StoredScan, deliveries: readonly PendingDelivery[], succession: Succession): Promise<void> {
    return this.add({ scans: [{ ...scan, inventory: 'fleet' }], deliveries, succession });
  }

  /** For scanning that ends in a save, which others may then wait to share a transaction with. */
  expecting<Value>(scanning: Promise<Value>): Promise<Value> {
    return this.savings.expecting(scanning);
  }

  private async add(saving: Saving): Promise<void> {
    await this.savings.add(saving);
    this.unsliced += saving.scans.length;
    if (this.unsliced < SLICING_STEP) return;
    this.unsliced = 0;
    await sliceScans(this.database);
  }

  private async insert(trx: Knex.Transaction, offered: readonly Saving[]): Promise<void> {
    const group: Saving[] = [];
    for (const saving of offered) {
      const [scan] = saving.scans;
      if (scan && saving.succession && !(await succeed(this.database, trx, saving.succession, scan))) continue;
      if (!saving.job || (scan && (await completeJob(trx, saving.job, scan)))) group.push(saving);
    }
    if (group.length === 0) return;
    const scans = group.flatMap((saving) => saving.scans);
    const first = await reserveInsertionTimes(trx, scans.length);
    const rows = {
      scans: scans.map((scan, index) => scanColumns(scan, scan, first + index)),
      scan_details: scans.map((scan, index) => detailColumns(scan, first + index)),
      scan_acts: scans.flatMap((scan, index) => actRows(scan.acts, first + index)),
    };
    for (const [table, ofTable] of Object.entries(rows)) await this.database.insert(trx, table, ofTable);
    const deliveries = group.flatMap((saving) => saving.deliveries);
    if (this.database.engine === 'postgres') await queueDeliveries(trx, deliveries);
    else await this.database.insert(trx, 'deliveries', deliveries);
    await addJudgements(this.database, trx, scans, first);
    await addToTotals(this.database, trx, scans);
  }

  get(id: string): Promise<StoredScan | undefined> {
    return this.database.read(async (db) => {
      const columns: ScanColumns | undefined = await db('scans').where('scan_id', toColumn(id)).first();
      return columns && wholeScan(db, columns);
    });
  }

  /** Newest first. */
  list(query: ScanFilter & Paging): Promise<Page<ListedScan>> {
    return this.database.read(async (db) => {
      const { total, rows: page } = await searchScans(db, query);
      const rows: (ScanColumns & DecisionColumns)[] = await db('scans')
        .join('scan_details', 'scan', 'added')
        .whereIn('added', page)
        .select('scans.*', 'coverage', 'decision', 'fail_on');
      rows.sort((a, b) => b.created_at - a.created_at || b.added - a.added);
      return { total, rows: rows.map(listedScanOf) };
    });
  }

  /** The latest scan of each content and target, read a page at a time. Scans saved meanwhile are left out. */
  async *latest(): AsyncGenerator<StoredScan> {
    const newest = await this.database.read(async (db) => db('scans').orderBy('added', 'desc').first('added'));
    for (let after: number | undefined = 0; newest && after !== undefined; ) {
      const range: [number, number] = [after + 1, newest.added];
      const page: ScanColumns[] = await this.database.read(async (db) =>
        latestScans(db).whereBetween('added', range).orderBy('added').limit(READ_AT_ONCE),
      );
      for (const columns of page) {
        const scan = await this.database.read((db) => wholeScan(db, columns));
        if (scan) yield scan;
      }
      const last = page.at(-1);
      after = last && Number(last.added);
    }
  }

  isLatest(id: string): Promise<boolean> {
    return this.database.read(async (db) => (await countOf(latestScans(db).where('scan_id', toColumn(id)))) > 0);
  }

  /**
   * Deletes the scans made before this time, a few at a time so that a server keeps writing. The totals stay, and
   * so do the scans of what is installed.
   */
  async prune(before: number): Promise<number> {
    let pruned = 0;
    for (;;) {
      const deleted = await this.database.write(async (trx) => {
        const installed = trx('fleet_versions').where('scan_id', trx.ref('scans.scan_id')).select('number');
        const old = trx('scans').where('created_at', '<', before).whereNotExists(installed);
        const added: number[] = await old.limit(PRUNED_AT_ONCE).pluck('added');
        await dropSlicesOf(trx, added);
        return trx('scans')
          .where(among(trx, 'added', added))
          .delete();
      }, 'slices');
      pruned += deleted;
      if (deleted < PRUNED_AT_ONCE) break;
      await sleep(PRUNING_PAUSE_MS);
    }
    await sliceScans(this.database);
    return pruned;
  }
}
