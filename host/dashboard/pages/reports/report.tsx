import type { LayerCoverage } from '../../../../core/findings/scan.js';
import { describeComponent } from '../../../../core/reports/component.js';
import { counted, duration } from '../../../../core/reports/text/wording.js';
import { useData } from '../../api/use-data.js';
import { Download } from '../../components/download.js';
import { Fact } from '../../components/fact.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import { addressOf } from '../../shell/address.js';
import { FindingStanding, Standing } from '../reviews/standing.js';
import { WhatItDoes } from './acts.js';
import { Findings } from './findings.js';
import { Outcome } from './outcome.js';
import type { Report } from './report-data.js';
import { NotRead } from './unread.js';

function Basis({ report }: { report: Report }) {
  const layers = (wanted: LayerCoverage['status']) =>
    report.coverage.layers
      .filter(({ status }) => status === wanted)
      .map(({ id, reason }) => (reason ? `${id} (${reason})` : id))
      .join(', ');
  const labels = Object.entries(report.labels).map(([name, value]) => `${name}:${value}`);
  return (
    <section class="stack">
      <h2>About this scan</h2>
      <dl class="facts">
        <Fact name="Failed layers">{layers('failed')}</Fact>
        <Fact name="Target">{report.target}</Fact>
        <Fact name="Kind">{describeComponent(report)}</Fact>
        <Fact name="Author">{report.skill_author}</Fact>
        <Fact name="Scanned">
          <Time at={report.created_at} />
        </Fact>
        <Fact name="Read">{`${counted(report.coverage.files, 'file')} in ${duration(report.duration_ms)}`}</Fact>
        <Fact name="Layers run">{layers('ran') || 'none'}</Fact>
        <Fact name="Skipped">{layers('skipped')}</Fact>
        <Fact name="Key">{report.key_id}</Fact>
        <Fact name="Labels">{labels.join(', ')}</Fact>
        <Fact name="Content hash">
          <Untrusted text={report.content_hash} code />{' '}
          <a href={addressOf('/reports', { content_hash: report.content_hash })}>All its scans</a>
        </Fact>
      </dl>
    </section>
  );
}

function Body({ report }: { report: Report }) {
  const { findings, suppressed } = report;
  const counts = Object.entries(report.severity_breakdown).map(([name, count]) => `${count.toLocaleString()} ${name}`);
  return (
    <>
      <Outcome report={report} />
      <Standing scan={report} />
      <WhatItDoes report={report} />
      <section class="stack">
        <h2>
          {findings.length === 0 ? 'No findings' : `${counted(findings.length, 'finding')}: ${counts.join(', ')}`}
        </h2>
        <Findings
          findings={findings}
          beside={(finding) => <FindingStanding subject={{ scan: report }} finding={finding} />}
        />
      </section>
      {suppressed.length > 0 && (
        <section class="stack">
          <h2>{counted(suppressed.length, 'accepted finding')}, not in the score</h2>
          <Findings findings={suppressed} />
        </section>
      )}
      <NotRead coverage={report.coverage} />
      <Basis report={report} />
    </>
  );
}

export function ReportPage({ id }: { id: string }) {
  const report = useData<Report>(`/reports/${id}`);
  const downloads = report.answer && (
    <>
      <Download path={`/scan/${id}`} fileName={`svc-${id}.json`}>
        Download JSON
      </Download>
      <Download path={`/scan/${id}/sarif`} fileName={`svc-${id}.sarif`}>
        Download SARIF
      </Download>
    </>
  );
  return (
    <Page title="Report" about={report.answer?.data.skill_name ?? report.answer?.data.target} actions={downloads}>
      <Loaded from={report}>{(data) => <Body report={data} />}</Loaded>
    </Page>
  );
}
