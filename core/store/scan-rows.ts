import { maskedDecision } from '../findings/masked-scan.js';
import type { Scan } from '../findings/scan.js';
import type { Sent } from '../findings/suppressions.js';
import { decide, decidedAt } from '../policy/decide.js';
import { DEFAULT_FAIL_ON, type Decision, type FailOn } from '../policy/decision.js';
import { nameOfComponent } from '../reports/component.js';
import { fromColumn, toColumn } from './columns.js';
import { searchName } from './name-search.js';

/** Who asked for a scan. */
export interface ScanOrigin {
  readonly key_id: string | null;
  readonly labels: Readonly<Record<string, string>>;
  /** Absent for a skill whose place the operator named. */
  readonly sent?: Sent;
  /** It tells what a machine has: as that machine's own scan, or as the fleet's record of some content. */
  readonly inventory?: 'machine' | 'fleet';
}

export type StoredScan = Scan & ScanOrigin;

/** What only one scan's own page needs. Each is a column of JSON. */
const DETAILS = ['findings', 'indicators', 'file_hashes', 'revisions', 'capabilities', 'coverage'] as const;
type Detail = (typeof DETAILS)[number];

/** A scan as a list shows it. */
export type ScanRow = Omit<
  StoredScan,
  Detail | 'acts' | 'suppressed' | 'sent' | 'inventory' | 'fail_on' | 'decision'
> & {
  readonly finding_count: number;
  readonly complete: boolean;
};

export type ListedScan = ScanRow & Pick<Decision, 'outcome'>;

/** What a stored scan is decided by, besides its verdict. */
export interface DecisionColumns {
  readonly coverage: string;
  readonly decision: string | null;
  readonly fail_on: FailOn | null;
}

/** What the `scans` table gives back. */
export type ScanColumns = Omit<ScanRow, 'labels' | 'placement'> & {
  readonly labels: string;
  readonly placement: string | null;
  readonly added: number;
  readonly search_name: string;
  readonly inventory: StoredScan['inventory'] | null;
};

/** What lies in a user's or the system's folders is a machine's, however it came to be scanned. */
const inventoryOf = ({ placement }: Scan, { inventory }: ScanOrigin) =>
  inventory ?? (placement?.scope === 'user' || placement?.scope === 'system' ? 'machine' : null);

export function scanColumns(scan: Scan, origin: ScanOrigin, added: number) {
  return {
    added,
    scan_id: toColumn(scan.scan_id),
    target: toColumn(scan.target),
    kind: scan.kind,
    placement: scan.placement ? JSON.stringify(scan.placement) : null,
    status: scan.status,
    verdict: scan.verdict,
    risk_score: scan.risk_score,
    overall_severity: scan.overall_severity,
    skill_name: toColumn(scan.skill_name),
    search_name: searchName(nameOfComponent(scan)),
    skill_author: toColumn(scan.skill_author),
    finding_count: scan.findings.length,
    created_at: scan.created_at,
    duration_ms: scan.duration_ms,
    complete: scan.coverage.complete,
    content_hash: toColumn(scan.content_hash),
    key_id: toColumn(origin.key_id),
    labels: JSON.stringify(origin.labels),
    inventory: inventoryOf(scan, origin),
  };
}

export function detailColumns(scan: StoredScan, added: number) {
  const suppressed = scan.suppressed ? JSON.stringify(scan.suppressed) : null;
  const isControlled = scan.decision.warnings || scan.decision.reasons.some(({ authority }) => authority);
  return {
    scan: added,
    suppressed,
    sent: scan.sent ?? null,
    fail_on: scan.fail_on,
    decision: isControlled ? JSON.stringify(maskedDecision(scan.decision)) : null,
    ...Object.fromEntries(DETAILS.map((name) => [name, JSON.stringify(scan[name])])),
  };
}

export function scanRowOf({ added, placement, inventory, search_name, ...columns }: ScanColumns): ScanRow {
  return {
    ...columns,
    ...(placement && { placement: JSON.parse(placement) }),
    scan_id: fromColumn(columns.scan_id),
    target: fromColumn(columns.target),
    skill_name: fromColumn(columns.skill_name),
    skill_author: fromColumn(columns.skill_author),
    created_at: Number(columns.created_at),
    complete: Boolean(columns.complete),
    content_hash: fromColumn(columns.content_hash),
    key_id: fromColumn(columns.key_id),
    labels: JSON.parse(columns.labels),
  };
}

export function listedScanOf({ coverage, decision, fail_on, ...columns }: ScanColumns & DecisionColumns): ListedScan {
  const judged = {
    verdict: columns.verdict,
    coverage: JSON.parse(coverage),
    decision: decision && JSON.parse(decision),
  };
  return { ...scanRowOf(columns), outcome: decide(judged, fail_on ?? DEFAULT_FAIL_ON).outcome };
}

export function storedScanOf(
  columns: ScanColumns,
  details: Record<Detail, string> & DecisionColumns & { suppressed: string | null; sent: Sent | null },
  acts: Scan['acts'],
): StoredScan {
  const { finding_count, complete, ...summary } = scanRowOf(columns);
  const parsed = Object.fromEntries(DETAILS.map((name) => [name, JSON.parse(details[name])]));
  const suppressed = details.suppressed ? { suppressed: JSON.parse(details.suppressed) } : {};
  return decidedAt(details.fail_on ?? DEFAULT_FAIL_ON, {
    ...summary,
    acts,
    ...(parsed as Pick<Scan, Detail>),
    ...suppressed,
    ...(details.decision && { decision: JSON.parse(details.decision) }),
    ...(columns.inventory && { inventory: columns.inventory }),
    ...(details.sent && { sent: details.sent }),
  });
}
