import type { Knex } from 'knex';
import type { Verdict } from '../findings/verdict.js';
import { isPostgres } from './database.js';
import { countOf, equalTo, type Page, type Paging } from './rows.js';
import { labelColumns } from './scan-rows.js';

export interface ScanFilter {
  readonly verdict?: Verdict;
  readonly min_risk_score?: number;
  readonly content_hash?: string;
  readonly key_id?: string;
  /** A scan must have every one of them. */
  readonly labels?: Readonly<Record<string, string>>;
}

/** `scans` and `scan_labels` both have these columns, and have them in every index that a list walks. */
function narrowed(query: Knex.QueryBuilder, { verdict, key_id, min_risk_score }: ScanFilter): Knex.QueryBuilder {
  query.where(equalTo({ verdict, key_id }));
  return min_risk_score ? query.where('risk_score', '>=', min_risk_score) : query;
}

/** The `created_at` and `added` of each match, found in indexes alone. */
function matches(db: Knex, filter: ScanFilter): Knex.QueryBuilder {
  const { content_hash } = filter;
  const labels = labelColumns(filter.labels ?? {});
  const labelled = (label: object) => narrowed(db('scan_labels').where(label), filter);
  const [first, ...others] = labels;
  if (content_hash !== undefined || !first) {
    const query = narrowed(db('scans').where(equalTo({ content_hash })), filter).select('created_at', 'added');
    for (const label of labels) query.whereExists(db('scan_labels').where(label).where('scan', db.ref('added')));
    return query;
  }
  const scansWith = (label: object) => labelled(label).select('created_at', { added: 'scan' });
  const query = scansWith(first);
  // Each label's index is in the order of the list. These are the forms in which each database merges them.
  for (const label of others) {
    if (isPostgres(db)) query.whereIn(['created_at', 'scan'], scansWith(label));
    else query.intersect(scansWith(label));
  }
  return query;
}

const newestFirst = (query: Knex.QueryBuilder) => query.orderBy('created_at', 'desc').orderBy('added', 'desc');

/** The insertion times of one page of the scans that match, newest first. */
export async function searchScans(db: Knex, query: ScanFilter & Paging): Promise<Page<number>> {
  const counted = matches(db, query);
  // SQLite merges only for the sake of an order, and drops an order that has no limit.
  if (!isPostgres(db) && Object.keys(query.labels ?? {}).length > 1) newestFirst(counted).limit(2 ** 40);
  const total = await countOf(db.from(counted.as('matches')));
  if (query.offset >= total) return { total, rows: [] };
  // With no more asked for than there are, the walk ends at the last match.
  const limit = Math.min(query.limit, total - query.offset);
  const rows: { added: number }[] = await newestFirst(matches(db, query)).limit(limit).offset(query.offset);
  return { total, rows: rows.map(({ added }) => added) };
}
