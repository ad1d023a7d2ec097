import type { LeftOut } from '../../../../core/reports/left-out.js';
import { concernOf } from '../../../../core/reports/objections.js';
import type { Receipt } from '../../../../core/reports/receipt.js';
import type { ScanResult } from '../../../../core/reports/scan-result.js';
import { counted } from '../../../../core/reports/text/wording.js';
import { send, withQuery } from '../../api/client.js';
import { Page } from '../../components/page.js';
import { Tabs } from '../../components/tabs.js';
import { useKept } from '../../components/use-kept.js';
import { type Address, addressOf, navigate } from '../../shell/address.js';
import { useCaller } from '../../shell/session.js';
import { SkillTable } from '../reports/skill-table.js';
import { Compare } from './compare.js';
import { isWhole, NotScanned } from './left-out.js';
import { addressIn, refusePlaces } from './pasted.js';
import { type Choices, ResultHeading, ScanForm } from './scan-form.js';
import { isArchive, type Source, SourceField, textOf } from './source.js';
import { receiptInAddress, useSubmission } from './use-submission.js';

/** Resolves to the id of the report that says all there is to say, if one does. */
async function scanSource(source: Source, choices: Choices, receipt: string, offline: boolean) {
  const sole = (found: Pick<Receipt, 'results' | keyof LeftOut>) =>
    isWhole(found) && found.results.length === 1 ? found.results[0]?.scan_id : undefined;
  const file_name = source instanceof File ? source.name : undefined;
  if (source instanceof File && (await isArchive(source))) {
    const query = { file_name, partial: true, receipt, ...choices };
    return sole(await send('POST', withQuery('/scan/archive', query), source));
  }
  if (typeof source === 'string') {
    const address = addressIn(source);
    if (address) return sole(await send('POST', withQuery('/scan/address', { receipt }), { address, ...choices }));
    refusePlaces(source, 'This', offline ? '' : ' One address that starts with https:// can be scanned too.');
  }
  const body = { content: await textOf(source), file_name, ...choices };
  return (await send<ScanResult>('POST', withQuery('/scan', { receipt }), body)).scan_id;
}

function Results({ receipt }: { receipt: Receipt }) {
  const rows = receipt.results
    .toSorted((a, b) => concernOf(b) - concernOf(a))
    .map((result) => ({ ...result, complete: result.coverage.complete, outcome: result.decision.outcome }));
  return (
    <section class="stack">
      <ResultHeading>{`${counted(rows.length, 'skill')}${rows.length > 1 ? ', worst first' : ''}`}</ResultHeading>
      <NotScanned leftOut={receipt} outside="any skill" />
      {rows.length > 0 && <SkillTable rows={rows} />}
    </section>
  );
}

function ScanOne() {
  const { offline } = useCaller();
  const [source, setSource] = useKept<Source>('source', '');
  const submission = useSubmission('/scan');
  async function scan(choices: Choices, receipt: string) {
    const report = await scanSource(source, choices, receipt, offline);
    // Whoever has gone to another page or changed the input meanwhile is left there.
    if (report && receiptInAddress() === receipt) navigate(`/reports/${report}`);
  }
  return (
    <ScanForm
      action="Scan"
      path="/scan"
      submission={submission}
      onScan={scan}
      result={(receipt) => <Results receipt={receipt} />}
    >
      <SourceField
        label="Skill"
        name="content"
        placeholder={offline ? undefined : 'Paste the text of a SKILL.md, or the address of a skill'}
        source={source}
        onChange={(next) => {
          setSource(next);
          submission.clear();
        }}
      />
    </ScanForm>
  );
}

export function Scan({ id }: Address) {
  const comparing = id === 'compare';
  return (
    <Page title="Scan" about={comparing ? 'Compare' : undefined}>
      <Tabs
        label="Kinds of scan"
        tabs={[
          { title: 'Skill or archive', href: addressOf('/scan'), current: !comparing },
          { title: 'Compare versions', href: addressOf('/scan/compare'), current: comparing },
        ]}
      />
      {comparing ? <Compare /> : <ScanOne />}
    </Page>
  );
}
