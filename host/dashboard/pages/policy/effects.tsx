import { useEffect, useRef } from 'preact/hooks';
import type { Effect, Preview } from '../../../../core/fleet/preview.js';
import { nounOf, shownName } from '../../../../core/reports/component.js';
import { counted, listed } from '../../../../core/reports/text/wording.js';
import { VerdictBadge } from '../../components/badges.js';
import { More } from '../../components/more.js';
import { type Column, Table } from '../../components/table.js';
import { Untrusted } from '../../components/untrusted.js';
import { addressOf } from '../../shell/address.js';

type Row = Effect['versions'][number] | (Effect['scans'][number] & { version?: null; machine_count?: 0 });

function Component({ scan_id, name, kind, version }: Row) {
  const text = <Untrusted text={shownName({ skill_name: name, kind, target: '' })} />;
  return (
    <>
      {scan_id ? <a href={addressOf(`/reports/${scan_id}`)}>{text}</a> : text}
      <div class="aside">
        <Untrusted text={[nounOf(kind), version].filter(Boolean).join(' ')} />
      </div>
    </>
  );
}

const COLUMNS: readonly Column<Row>[] = [
  { title: 'Component', cell: (row) => <Component {...row} /> },
  { title: 'Verdict', cell: ({ verdict }) => (verdict ? <VerdictBadge verdict={verdict} /> : 'Not scanned') },
  {
    title: 'Why',
    cell: ({ rules }) => <Untrusted text={rules.length > 0 ? `Breaks ${listed(rules, 3)}` : 'Not approved'} />,
  },
  {
    title: 'Machines',
    numeric: true,
    cell: ({ machine_count, content_hash }) =>
      machine_count ? <a href={addressOf('/fleet/machines', { content_hash })}>{machine_count.toLocaleString()}</a> : 0,
  },
];

function OneEffect({ title, effect }: { title: string; effect: Effect }) {
  const { versions, scans, version_count, machine_count, scan_count } = effect;
  const rows: readonly Row[] = [...versions, ...scans];
  const parts = [
    version_count > 0 && `${counted(version_count, 'version')} on ${counted(machine_count, 'machine')}`,
    scan_count > 0 && `${counted(scan_count, 'scanned version')} that no machine has`,
  ];
  return (
    <div class="stack">
      <h3>{`${title}: ${parts.filter(Boolean).join(', and ') || 'nothing'}`}</h3>
      {rows.length > 0 && (
        <More items={rows} first={10}>
          {(shown) => <Table label={title} columns={COLUMNS} rows={shown} keyOf={(row) => rows.indexOf(row)} />}
        </More>
      )}
      {version_count + scan_count > rows.length && <small>Only the first {rows.length} can be listed here.</small>}
    </div>
  );
}

export function Effects({ preview: { revision, blocks, frees } }: { preview: Preview }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <section class="stack">
      <h2 ref={heading} tabIndex={-1}>
        What it would change{revision > 0 && `, against revision ${revision}`}
      </h2>
      <p class="muted">
        Among what is installed and the last 1,000 other contents scanned, given today's approvals. A verdict or a ban
        blocks under any policy.
      </p>
      <OneEffect title="Newly blocked by the policy" effect={blocks} />
      <OneEffect title="No longer blocked by the policy" effect={frees} />
    </section>
  );
}
