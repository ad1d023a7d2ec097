import type { Coverage, Unread } from '../../../../core/findings/scan.js';
import { describeAcceptance } from '../../../../core/reports/text/accepted.js';
import { More } from '../../components/more.js';
import { type Column, Table } from '../../components/table.js';
import { Untrusted } from '../../components/untrusted.js';

const COLUMNS: readonly Column<Unread>[] = [
  { title: 'File', cell: ({ file }) => <Untrusted text={file} code /> },
  {
    title: 'Why',
    cell: ({ reason, accepted }) => (
      <Untrusted text={accepted ? `${reason}. ${describeAcceptance(accepted)}` : reason} />
    ),
  },
];

const leavesGap = ({ sha256, accepted }: Unread) => Number(sha256 !== undefined && !accepted);

/** What makes the scan incomplete comes first, so that a crowd of images cannot bury it. */
export function NotRead({ coverage: { unread } }: { coverage: Coverage }) {
  if (unread.length === 0) return null;
  return (
    <section class="stack">
      <h2>Not read</h2>
      <More items={unread.toSorted((a, b) => leavesGap(b) - leavesGap(a))} first={10}>
        {(rows) => <Table label="Not read" columns={COLUMNS} rows={rows} keyOf={({ file, reason }) => file + reason} />}
      </More>
    </section>
  );
}
