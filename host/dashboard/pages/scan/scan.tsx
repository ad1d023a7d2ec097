import type { ScanResult } from '../../../../core/reports/scan-result.js';
import { counted } from '../../../../core/reports/text/wording.js';
import { send, withQuery } from '../../api/client.js';
import { Page } from '../../components/page.js';
import { Tabs } from '../../components/tabs.js';
import { type Address, addressOf, navigate } from '../../shell/address.js';
import { SkillTable } from '../reports/skill-table.js';
import { Compare } from './compare.js';
import { type Choices, ResultHeading, ScanForm } from './scan-form.js';
import { isArchive, type Source, SourceField, textOf } from './source.js';
import { useKept } from './use-kept.js';

async function scanSource(source: Source, choices: Choices): Promise<ScanResult[]> {
  const file_name = source instanceof File ? source.name : undefined;
  if (source instanceof File && (await isArchive(source))) {
    return send('POST', withQuery('/scan/archive', { file_name, ...choices }), source);
  }
  return [await send<ScanResult>('POST', '/scan', { content: await textOf(source), file_name, ...choices })];
}

function ScanOne() {
  const [source, setSource] = useKept<Source>('source', '');
  const [results, setResults] = useKept<readonly ScanResult[]>('results', []);
  async function scan(choices: Choices) {
    const from = location.hash;
    setResults([]);
    const scanned = await scanSource(source, choices);
    // Whoever has gone to another page meanwhile is left there.
    if (scanned.length === 1 && location.hash === from) navigate(`/reports/${scanned[0]?.scan_id}`);
    else setResults(scanned.toSorted((a, b) => b.risk_score - a.risk_score));
  }
  return (
    <>
      <ScanForm action="Scan" onScan={scan}>
        <SourceField label="Skill" takes="a file, a zip or a tar.gz" source={source} onChange={setSource} />
      </ScanForm>
      {results.length > 0 && (
        <section class="stack">
          <ResultHeading>{`${counted(results.length, 'skill')}, worst first`}</ResultHeading>
          <SkillTable rows={results.map((result) => ({ ...result, complete: result.coverage.complete }))} />
        </section>
      )}
    </>
  );
}

export function Scan({ id }: Address) {
  const comparing = id === 'compare';
  return (
    <Page title="Scan">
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
