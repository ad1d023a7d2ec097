import type { Job } from '../../../../core/schedules/job.js';
import { send } from '../../api/client.js';
import { useAction } from '../../api/use-action.js';
import { Asking } from '../../components/asking.js';
import { Button } from '../../components/button.js';
import { Confirm } from '../../components/dialog.js';
import { Failure } from '../../components/states.js';
import { Untrusted } from '../../components/untrusted.js';
import { navigate } from '../../shell/address.js';

export const pathOf = ({ id }: Job) => `/schedules/${id}`;

export function RunNow(job: Job) {
  const { busy, error, run } = useAction();
  async function runAndShow() {
    const from = location.hash;
    await send('POST', `${pathOf(job)}/run`);
    // A run can take minutes, and the reader may have moved on.
    if (location.hash === from) navigate(pathOf(job));
  }
  const label = busy ? 'Running…' : 'Run now';
  return (
    <>
      <Button busy={busy} aria-label={`${label} ${job.name}`} onClick={() => run(runAndShow)}>
        {label}
      </Button>
      <Failure error={error} />
    </>
  );
}

export function DeleteJob(job: Job) {
  const remove = () => send('DELETE', pathOf(job));
  return (
    <Asking label="Delete" about={job.name} kind="danger">
      {(close) => (
        <Confirm title="Delete this schedule?" action="Delete" onConfirm={remove} onClose={close}>
          <p>
            <b>
              <Untrusted text={job.name} />
            </b>{' '}
            and its runs are deleted for good. Their reports stay.
          </p>
        </Confirm>
      )}
    </Asking>
  );
}
