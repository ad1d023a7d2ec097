import { VERDICTS } from '../../../../core/findings/verdict.js';
import type { Installed, MachineWith } from '../../../../core/fleet/records.js';
import { refresh, request } from '../../api/client.js';
import { useData } from '../../api/use-data.js';
import { Asking } from '../../components/asking.js';
import { Button } from '../../components/button.js';
import { Confirm } from '../../components/dialog.js';
import { Fact } from '../../components/fact.js';
import { More } from '../../components/more.js';
import { Page } from '../../components/page.js';
import { Empty, Loaded } from '../../components/states.js';
import { type Column, Table } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import { addressOf } from '../../shell/address.js';
import { useCaller } from '../../shell/session.js';
import { Labels, LastReport } from './machine-cells.js';
import { VERSION_COLUMNS } from './version-cells.js';

const COLUMNS: readonly Column<Installed>[] = [
  ...VERSION_COLUMNS,
  {
    title: 'Where',
    cell: ({ places }) => (
      <More items={places} first={3}>
        {(shown) => (
          <ul class="lines">
            {shown.map(({ target, agents, scope }) => (
              <li>
                <Untrusted code text={target} />
                <div class="aside">
                  <Untrusted text={[...agents, scope].filter(Boolean).join(', ')} />
                </div>
              </li>
            ))}
          </ul>
        )}
      </More>
    ),
  },
];

/** What is blocked, then what nobody has looked at, then by verdict. */
const gravity = ({ verdict, outcome }: Installed) =>
  (verdict ? VERDICTS.length - VERDICTS.indexOf(verdict) : VERDICTS.length) +
  (outcome === 'block' ? VERDICTS.length : 0);

function Forget({ id, name }: MachineWith) {
  async function forget() {
    await request('DELETE', `/fleet/machines/${id}`);
    // Left first, or this page would ask for the machine again.
    addEventListener('hashchange', () => setTimeout(refresh), { once: true });
    location.replace(addressOf('/fleet'));
  }
  return (
    <Asking label="Forget" about={name} kind="danger">
      {(close) => (
        <Confirm title="Forget this machine?" action="Forget" onConfirm={forget} onClose={close}>
          <p>
            <b>
              <Untrusted text={name} />
            </b>{' '}
            leaves the fleet until it reports again, with any key. Its reports stay.
          </p>
        </Confirm>
      )}
    </Asking>
  );
}

function Machine(machine: MachineWith) {
  const { name, first_seen, partial, components } = machine;
  const blocked = components.filter(({ outcome }) => outcome === 'block').length;
  return (
    <>
      <h2>
        <Untrusted text={name} />
      </h2>
      <dl class="facts">
        <Fact name="Last report">
          <LastReport {...machine} />
        </Fact>
        <Fact name="First report">
          <Time at={first_seen} />
        </Fact>
        <Fact name="Labels">
          <Labels {...machine} />
        </Fact>
        <Fact name="Components">{`${components.length.toLocaleString()}, ${blocked.toLocaleString()} blocked`}</Fact>
      </dl>
      {partial && (
        <p class="warning-note">Its last report left some places out. What it had there is listed as it was before.</p>
      )}
      {components.length === 0 ? (
        <Empty>Its agents load nothing.</Empty>
      ) : (
        <More items={components.toSorted((a, b) => gravity(b) - gravity(a))} first={100}>
          {(shown) => <Table label="Components" columns={COLUMNS} rows={shown} keyOf={(one) => shown.indexOf(one)} />}
        </More>
      )}
    </>
  );
}

export function MachinePage({ id }: { id: string }) {
  const machine = useData<MachineWith>(`/fleet/machines/${id}`);
  const found = machine.answer?.data;
  const mayForget = useCaller().permissions.includes('config:manage');
  const actions = (
    <>
      <Button onClick={machine.reload}>Refresh</Button>
      {found && mayForget && <Forget {...found} />}
    </>
  );
  return (
    <Page title="Machine" about={found?.name} actions={actions}>
      <Loaded from={machine}>{(data) => <Machine {...data} />}</Loaded>
    </Page>
  );
}
