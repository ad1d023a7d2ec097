import { setTimeout as sleep } from 'node:timers/promises';
import type { Knex } from 'knex';
import type { Scan } from '../findings/scan.js';
import type { Verdict } from '../findings/verdict.js';
import { toColumn } from './columns.js';
import type { Database } from './database.js';
import type { PendingDelivery } from './deliveries.js';
import { reserveInsertionTimes } from './insertion-clock.js';
import { countOf, equalTo, insertAll, type Page, type Paging } from './rows.js';
import {
  detailColumns,
  type ScanColumns,
  type ScanOrigin,
  type ScanRow,
  type StoredScan,
  scanColumns,
  scanRowOf,
  storedScanOf,
} from './scan-rows.js';
import { addToTotals } from './totals.js';

export type { ScanOrigin, ScanRow, StoredScan };

export interface ScanFilter {
  readonly verdict?: Verdict;
  readonly min_risk_score?: number;
  readonly content_hash?: string;
  readonly key_id?: string;
  /** A scan must have every one of them. */
  readonly labels?: Readonly<Record<string, string>>;
}

/** With more matches than this, walking the newest scans fills a page sooner than sorting the matches does. */
const FEW_MATCHES = 20_000;
const READ_AT_ONCE = 50;
const PRUNED_AT_ONCE = 2000;
/** Long enough for a writer in another process to get its turn. */
const PRUNING_PAUSE_MS = 25;

const labelColumns = (labels: ScanOrigin['labels']) =>
  Object.entries(labels).map(([name, value]) => ({ name: toColumn(name), value: toColumn(value) }));

function matching(db: Knex, filter: ScanFilter, newestFirst = false): Knex.QueryBuilder {
  const { verdict, min_risk_score, content_hash, key_id, labels = {} } = filter;
  const query = db('scans').where(equalTo({ verdict, content_hash, key_id }));
  if (min_risk_score) query.where('risk_score', '>=', min_risk_score);
  for (const label of labelColumns(labels)) {
    const labelled = db('scan_labels').where(label).select('scan');
    if (newestFirst) query.whereExists(labelled.where('scan', db.ref('added')));
    else query.whereIn('added', labelled);
  }
  return query;
}

/** One label alone is counted in its own index. */
function countMatching(db: Knex, filter: ScanFilter): Promise<number> {
  const { verdict, min_risk_score, content_hash, key_id, labels = {} } = filter;
  const [label, another] = labelColumns(labels);
  const alone = label && [another, verdict, min_risk_score, content_hash, key_id].every((one) => one === undefined);
  return countOf(alone ? db('scan_labels').where(label) : matching(db, filter));
}

/** The scans that no later one of the same content and target has followed. */
function latestScans(db: Knex): Knex.QueryBuilder {
  const later = db({ later: 'scans' })
    .where('later.content_hash', db.ref('scans.content_hash'))
    .where('later.target', db.ref('scans.target'))
    // PostgreSQL's index holds only this much of a target.
    .whereRaw('substr(later.target, 1, 400) = substr(scans.target, 1, 400)')
    .where('later.added', '>', db.ref('scans.added'));
  return db('scans').whereNotExists(later.select('later.added'));
}

export class ScanRepository {
  constructor(private readonly database: Database) {}

  /** All of them or none. */
  async save(
    scans: readonly (Scan & Partial<ScanOrigin>)[],
    origin: ScanOrigin,
    deliveries: readonly PendingDelivery[] = [],
  ): Promise<void> {
    if (scans.length === 0) return;
    await this.database.write(async (trx) => {
      const first = await reserveInsertionTimes(trx, scans.length);
      // The skills of a batch each bring their own labels.
      const stored = scans.map((scan) => ({ ...origin, ...scan }));
      const rows = {
        scans: stored.map((scan, index) => scanColumns(scan, scan, first + index)),
        scan_details: scans.map((scan, index) => detailColumns(scan, first + index)),
        scan_labels: stored.flatMap(({ labels }, index) =>
          labelColumns(labels).map((label) => ({ ...label, scan: first + index })),
        ),
        deliveries,
      };
      for (const [table, ofTable] of Object.entries(rows)) await insertAll(trx, table, ofTable);
      await addToTotals(trx, scans);
    });
  }

  get(id: string): Promise<StoredScan | undefined> {
    return this.database.read(async (db) => {
      const columns: ScanColumns | undefined = await db('scans').where('scan_id', toColumn(id)).first();
      return columns && storedScanOf(columns, await db('scan_details').where('scan', columns.added).first());
    });
  }

  /** Newest first. */
  list(query: ScanFilter & Paging): Promise<Page<ScanRow>> {
    return this.database.read(async (db) => {
      const total = await countMatching(db, query);
      if (query.offset >= total) return { total, rows: [] };
      const rows: ScanColumns[] = await matching(db, query, total > FEW_MATCHES)
        .orderBy('created_at', 'desc')
        .orderBy('added', 'desc')
        .limit(query.limit)
        .offset(query.offset);
      return { total, rows: rows.map(scanRowOf) };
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
        const details = await this.database.read(async (db) => db('scan_details').where('scan', columns.added).first());
        // It may have been pruned since.
        if (details) yield storedScanOf(columns, details);
      }
      const last = page.at(-1);
      after = last && Number(last.added);
    }
  }

  isLatest(id: string): Promise<boolean> {
    return this.database.read(async (db) => (await countOf(latestScans(db).where('scan_id', toColumn(id)))) > 0);
  }

  /** Deletes the scans made before this time, a few at a time so that a server keeps writing. The totals stay. */
  async prune(before: number): Promise<number> {
    let pruned = 0;
    for (;;) {
      const deleted = await this.database.write(async (trx) => {
        const old = trx('scans').where('created_at', '<', before).select('added').limit(PRUNED_AT_ONCE);
        return trx('scans').whereIn('added', old).delete();
      });
      pruned += deleted;
      if (deleted < PRUNED_AT_ONCE) return pruned;
      await sleep(PRUNING_PAUSE_MS);
    }
  }
}
