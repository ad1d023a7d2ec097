import type { Decision } from '../../../../core/policy/decision.js';
import { describeComponent, shownName } from '../../../../core/reports/component.js';
import type { ScanResult } from '../../../../core/reports/scan-result.js';
import { shorten } from '../../../../core/text/evidence.js';
import { Blocked, VerdictBadge } from '../../components/badges.js';
import { type Column, Table } from '../../components/table.js';
import { Untrusted } from '../../components/untrusted.js';
import { addressOf } from '../../shell/address.js';

type Row = Pick<
  ScanResult,
  'scan_id' | 'skill_name' | 'target' | 'kind' | 'agent' | 'scope' | 'verdict' | 'risk_score' | 'finding_count'
> & {
  readonly complete: boolean;
  readonly outcome: Decision['outcome'];
};

export const SKILL_COLUMNS: readonly Column<Row>[] = [
  {
    title: 'Skill',
    cell: (row) => (
      <a href={addressOf(`/reports/${row.scan_id}`)}>
        <Untrusted text={shownName(row)} />
      </a>
    ),
  },
  {
    title: 'Verdict',
    cell: ({ verdict, complete, outcome }) => (
      <>
        <VerdictBadge verdict={verdict} /> <Blocked outcome={outcome} /> {!complete && <small>incomplete</small>}
      </>
    ),
  },
  { title: 'Risk', numeric: true, cell: ({ risk_score }) => risk_score },
  { title: 'Findings', numeric: true, cell: ({ finding_count }) => finding_count.toLocaleString() },
  { title: 'Kind', cell: (row) => <Untrusted text={describeComponent(row)} /> },
  { title: 'Target', cell: ({ target }) => <Untrusted text={shorten(target, 120)} code /> },
];

export function SkillTable({ rows }: { rows: readonly Row[] }) {
  return <Table label="Reports" columns={SKILL_COLUMNS} rows={rows} keyOf={({ scan_id }) => scan_id} />;
}
