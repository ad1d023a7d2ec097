import { describeComponent, shownName } from '../../../../core/reports/component.js';
import { counted } from '../../../../core/reports/text/wording.js';
import { type Asker, type Dossier, type Review, whoAsked } from '../../../../core/team/review.js';
import { useData } from '../../api/use-data.js';
import { Fact } from '../../components/fact.js';
import { More } from '../../components/more.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { type Column, Table } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import { addressOf } from '../../shell/address.js';
import { useCaller } from '../../shell/session.js';
import { ActList, WhatItDoes } from '../reports/acts.js';
import { Findings } from '../reports/findings.js';
import { Outcome } from '../reports/outcome.js';
import { NotRead } from '../reports/unread.js';
import { Holders } from './holders.js';
import { StatusBadge } from './queue.js';
import { Decline } from './ruling-forms.js';
import { Signature } from './rulings.js';
import { FindingStanding, Standing } from './standing.js';

type Whole = Review & Dossier;

const ASKERS: readonly Column<Asker>[] = [
  { title: 'Who', cell: (asker) => <Untrusted text={whoAsked(asker)} /> },
  { title: 'Why', cell: ({ reason }) => (reason ? <Untrusted text={reason} /> : <span class="muted">Not said</span>) },
  { title: 'Where', cell: ({ target }) => <Untrusted text={target} code /> },
  { title: 'When', cell: ({ at }) => <Time at={at} /> },
];

function Body({ request }: { request: Whole }) {
  const { id, status, closed, asked_by, content_hash, scan, gained, excerpts } = request;
  const seesAll = useCaller().permissions.includes('audit:read');
  const subject = { scan, review_id: id };
  // What was gained has a section of its own.
  const reasons = scan.decision.reasons.map((one) => (one.cause === 'gained' ? { ...one, acts: [] } : one));
  const sources = new Map(excerpts.map(({ finding, lines }) => [scan.findings[finding], lines]));
  return (
    <>
      <p>
        <StatusBadge status={status} /> {closed && <Signature {...closed} />}
      </p>
      <Outcome report={{ ...scan, decision: { ...scan.decision, reasons } }} />
      <Standing {...subject}>{status === 'open' && <Decline id={id} />}</Standing>
      <section class="stack">
        <h2>Who asked</h2>
        <More items={asked_by} first={5}>
          {(rows) => (
            <Table label="Who asked" columns={ASKERS} rows={rows} keyOf={(one) => `${one.key_id} ${one.user}`} />
          )}
        </More>
      </section>
      <ActList
        title="Gained since the approved version"
        acts={gained ?? []}
        none={gained ? 'No new power.' : 'No version of it had been approved.'}
      />
      <WhatItDoes report={scan} />
      <section class="stack">
        <h2>{scan.findings.length === 0 ? 'No findings' : counted(scan.findings.length, 'finding')}</h2>
        <Findings
          findings={scan.findings}
          sourceOf={(finding) => sources.get(finding)}
          beside={(finding) => <FindingStanding subject={subject} finding={finding} />}
        />
      </section>
      {scan.suppressed.length > 0 && (
        <section class="stack">
          <h2>{counted(scan.suppressed.length, 'accepted finding')}, not in the score</h2>
          <Findings findings={scan.suppressed} />
        </section>
      )}
      <NotRead coverage={scan.coverage} />
      {seesAll && <Holders content_hash={content_hash} />}
      <dl class="facts">
        <Fact name="Kind">{describeComponent(scan)}</Fact>
        <Fact name="Author">{scan.skill_author}</Fact>
        <Fact name="Request">{id}</Fact>
        <Fact name="Content hash">
          <Untrusted text={content_hash} code /> <a href={addressOf('/reports', { content_hash })}>All its scans</a>
        </Fact>
      </dl>
    </>
  );
}

export function RequestPage({ id }: { id: string }) {
  const request = useData<Whole>(`/reviews/${id}`);
  return (
    <Page
      title="Request"
      about={request.answer && shownName(request.answer.data.scan)}
      actions={<a href={addressOf('/reviews')}>Back to the queue</a>}
    >
      <Loaded from={request}>{(data) => <Body request={data} />}</Loaded>
    </Page>
  );
}
