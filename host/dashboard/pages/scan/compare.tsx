import { send, withQuery } from '../../api/client.js';
import { useKept } from '../../components/use-kept.js';
import { Comparison } from './comparison.js';
import { refusePlaces } from './pasted.js';
import { type Choices, ScanForm } from './scan-form.js';
import { base64Of, isArchive, type Source, SourceField, textOf } from './source.js';
import { useSubmission } from './use-submission.js';

const PATH = '/scan/compare';

async function versionOf(source: Source, what: string) {
  if (typeof source === 'string') {
    refusePlaces(source, what);
    return { content: source };
  }
  const file_name = source.name;
  return (await isArchive(source))
    ? { file_name, archive: await base64Of(source) }
    : { file_name, content: await textOf(source) };
}

export function Compare() {
  const [versions, setVersions] = useKept<Record<'old' | 'new', Source>>('versions', { old: '', new: '' });
  const submission = useSubmission(PATH);
  const compare = async (choices: Choices, receipt: string) =>
    send('POST', withQuery(PATH, { receipt }), {
      old: await versionOf(versions.old, 'The old version'),
      new: await versionOf(versions.new, 'The new version'),
      ...choices,
    });
  const field = (age: 'old' | 'new', label: string) => (
    <SourceField
      label={label}
      source={versions[age]}
      onChange={(source) => {
        setVersions({ ...versions, [age]: source });
        submission.clear();
      }}
    />
  );
  return (
    <ScanForm
      action="Compare"
      path={PATH}
      submission={submission}
      onScan={compare}
      result={(receipt) => <Comparison receipt={receipt} />}
    >
      <div class="columns">
        {field('old', 'Old version')}
        {field('new', 'New version')}
      </div>
    </ScanForm>
  );
}
