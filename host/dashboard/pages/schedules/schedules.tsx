import { RULE_ENGINE, THREAT_INTEL } from '../../../../core/findings/standard-layers.js';
import type { Job } from '../../../../core/schedules/job.js';
import { send } from '../../api/client.js';
import { Asking } from '../../components/asking.js';
import { Confirm } from '../../components/dialog.js';
import { Field } from '../../components/field.js';
import { Listing } from '../../components/listing.js';
import { Page } from '../../components/page.js';
import { Switch } from '../../components/switch.js';
import type { Column } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import { useForm } from '../../components/use-form.js';
import { type Address, addressOf } from '../../shell/address.js';
import { DeleteJob, pathOf, RunNow } from './job-actions.js';
import { Runs } from './runs.js';

function JobForm({ onClose }: { onClose(): void }) {
  const { values, bind } = useForm({ name: '', target_path: '', schedule: '0 2 * * *', layers: '' });
  const create = () => send('POST', '/schedules', { ...values, layers: values.layers.match(/[^\s,]+/g) ?? undefined });
  return (
    <Confirm title="Add a schedule" action="Add" kind="primary" onConfirm={create} onClose={onClose}>
      <Field label="Name">
        <input required {...bind('name')} />
      </Field>
      <Field label="Path" hint="A file, an archive or a folder on the server.">
        <input required class="code" autocapitalize="off" spellcheck={false} {...bind('target_path')} />
      </Field>
      <Field label="Cron expression" hint="Minute, hour, day, month and weekday, in UTC. 0 2 * * * is 02:00 each day.">
        <input required class="code" {...bind('schedule')} />
      </Field>
      <Field label="Layers" hint={`Such as ${RULE_ENGINE}, ${THREAT_INTEL}. Leave it empty for every layer.`}>
        <input class="code" autocapitalize="off" spellcheck={false} {...bind('layers')} />
      </Field>
    </Confirm>
  );
}

const COLUMNS: readonly Column<Job>[] = [
  {
    title: 'Schedule',
    cell: (job) => (
      <>
        <a href={addressOf(pathOf(job))}>
          <Untrusted text={job.name} />
        </a>
        <div class="aside">
          <Untrusted text={job.target_path} />
        </div>
      </>
    ),
  },
  {
    title: 'Cron (UTC)',
    cell: ({ schedule }) => (
      <div class="unbroken">
        <Untrusted code text={schedule} />
      </div>
    ),
  },
  { title: 'Last run', cell: ({ last_run }) => <Time at={last_run} /> },
  { title: 'Next run', cell: ({ next_run }) => <Time at={next_run} otherwise="None" /> },
  { title: 'Enabled', cell: (job) => <Switch path={pathOf(job)} about={job.name} enabled={job.enabled} /> },
  {
    title: 'Actions',
    cell: (job) => (
      <div class="row">
        <RunNow {...job} />
        <DeleteJob {...job} />
      </div>
    ),
  },
];

export function Schedules({ id, query }: Address) {
  if (id) return <Runs key={id} id={id} />;
  const add = (
    <Asking label="Add schedule" kind="primary">
      {(close) => <JobForm onClose={close} />}
    </Asking>
  );
  return (
    <Page title="Schedules" actions={add}>
      <Listing
        label="Schedules"
        route="/schedules"
        at="/schedules"
        query={query}
        columns={COLUMNS}
        empty="No schedules. Add one to scan a folder on the server at set times."
      />
    </Page>
  );
}
