import type { Knex } from 'knex';
import { maskedLabels } from '../findings/masked-scan.js';
import type { Verdict } from '../findings/verdict.js';
import type { ComponentKind } from '../setup/component.js';
import { fromColumn, toColumn } from './columns.js';
import { nameHas, searchName } from './name-search.js';
import { countOf, equalTo, holding, type Page, type Paging } from './rows.js';
import { ANY_READER, labelField, readerTerm } from './slices/format.js';
import { type Condition, searchSlices } from './slices/search.js';

export interface ScanFilter {
  /** A part of the name, in any letter case. */
  readonly search?: string;
  /** In epoch milliseconds: from `since` up to, but not including, `until`. */
  readonly since?: number;
  readonly until?: number;
  readonly verdict?: Verdict;
  readonly kind?: ComponentKind;
  readonly min_risk_score?: number;
  readonly content_hash?: string;
  readonly key_id?: string;
  /** A scan must have every one of them. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Leaves out what machines have installed, but for the scans of this key. */
  readonly confined_to?: string;
}

type Attributes = Omit<ScanFilter, 'since' | 'until'>;

/** Masked, so that a label is found by the value that was sent. */
const labelsOf = ({ labels = {} }: Attributes) => Object.entries(maskedLabels(labels));

function matching(db: Knex, filter: Attributes): Knex.QueryBuilder {
  const { verdict, kind, key_id, content_hash, min_risk_score, confined_to, search } = filter;
  const query = db('scans').where(equalTo({ verdict, kind, key_id, content_hash }));
  if (min_risk_score) query.where('risk_score', '>=', min_risk_score);
  if (confined_to !== undefined) query.whereRaw('(inventory is null or key_id = ?)', [toColumn(confined_to)]);
  if (search !== undefined) query.where(nameHas(db, search));
  for (const label of labelsOf(filter)) {
    // Inside a name or a value every quote is escaped, so only a whole label can look like this.
    const pair = label.map((text) => JSON.stringify(text)).join(':');
    query.where((either) => either.where(holding(db, 'labels', `{${pair}`)).orWhere(holding(db, 'labels', `,${pair}`)));
  }
  return query;
}

/** As `matching`, for slices. The fields that may have a term for each scan come last, when fewer slices are left. */
function conditionsOf(filter: Attributes): Condition[] {
  const { verdict, kind, key_id, min_risk_score, confined_to, search } = filter;
  const conditions: Condition[] = [];
  const add = (field: string, accepts: Condition['accepts']) => conditions.push({ field, accepts });
  const addAnyOf = (field: string, ...terms: (string | null)[]) => add(field, (term) => terms.includes(term));
  for (const [column, term] of Object.entries(equalTo({ verdict, kind, key_id }))) addAnyOf(column, term);
  if (min_risk_score) add('risk_score', (term) => Number(term) >= min_risk_score);
  if (confined_to !== undefined) addAnyOf('reader', ANY_READER, readerTerm(toColumn(confined_to)));
  for (const [name, value] of labelsOf(filter)) addAnyOf(labelField(name), toColumn(value));
  if (search !== undefined) {
    const sought = searchName(search);
    // Only what has a backslash in it is escaped, and unescaping a million names would take most of the time.
    add('search_name', (term) => (term.includes('\\') ? fromColumn(term) : term).includes(sought));
  }
  return conditions;
}

/** The insertion times of one page of the scans that match, newest first. */
export async function searchScans(
  db: Knex,
  { limit, offset, since, until, ...filter }: ScanFilter & Paging,
): Promise<Page<number>> {
  const [query, conditions] = [matching(db, filter), conditionsOf(filter)];
  // Time and content have indexes of their own.
  if (conditions.length > 0 && filter.content_hash === undefined) {
    return searchSlices(db, query, conditions, { since: since ?? 0, until: until ?? Infinity, limit, offset });
  }
  if (since) query.where('created_at', '>=', since);
  if (until !== undefined) query.where('created_at', '<', until);
  const total = await countOf(query);
  if (offset >= total) return { total, rows: [] };
  // With no more asked for than there are, the walk ends at the last match.
  const page = query.orderBy('created_at', 'desc').orderBy('added', 'desc').offset(offset);
  return { total, rows: await page.limit(Math.min(limit, total - offset)).pluck('added') };
}
