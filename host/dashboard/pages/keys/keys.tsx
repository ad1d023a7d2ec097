import { useState } from 'preact/hooks';
import type { ApiKey } from '../../../../core/access/api-key.js';
import { useAction } from '../../api/use-action.js';
import { Asking } from '../../components/asking.js';
import { Badge } from '../../components/badges.js';
import { Button } from '../../components/button.js';
import { Listing } from '../../components/listing.js';
import { Page } from '../../components/page.js';
import { Failure } from '../../components/states.js';
import type { Column } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import type { Address } from '../../shell/address.js';
import { useCaller } from '../../shell/session.js';
import { ChangeRole, CreateKey, type IssuedKey, Revoke } from './key-forms.js';

function ShownOnce({ name, raw_key, onDone }: IssuedKey & { onDone(): void }) {
  const [copied, setCopied] = useState(false);
  const { error, run } = useAction();
  const copy = () => run(() => navigator.clipboard.writeText(raw_key).then(() => setCopied(true)));
  return (
    <div class="warning-note stack" role="alert">
      <p>
        Copy the key for{' '}
        <b>
          <Untrusted text={name} />
        </b>{' '}
        now. It is not shown again.
      </p>
      <code class="raw-key">{raw_key}</code>
      <div class="row">
        {/* Browsers withhold the clipboard from plain HTTP, except on loopback. */}
        {isSecureContext && <Button onClick={copy}>{copied ? 'Copied' : 'Copy'}</Button>}
        <Button onClick={onDone}>I have saved it</Button>
      </div>
      <Failure error={error} />
    </div>
  );
}

function Actions({ of }: { of: ApiKey }) {
  if (!of.is_active) return <Badge tone="neutral">Revoked</Badge>;
  return (
    <div class="row">
      <Asking label="Change role" about={`of ${of.name}`}>
        {(close) => <ChangeRole of={of} onClose={close} />}
      </Asking>
      <Asking label="Revoke" about={of.name} kind="danger">
        {(close) => <Revoke of={of} onClose={close} />}
      </Asking>
    </div>
  );
}

const columnsOf = (own: string | null): Column<ApiKey>[] => [
  {
    title: 'Key',
    cell: ({ id, name }) => (
      <>
        <Untrusted text={name} />
        <div class="aside">{id === own ? `${id}, in use here` : id}</div>
      </>
    ),
  },
  { title: 'Role', cell: ({ role }) => role },
  { title: 'Created', cell: ({ created_at }) => <Time at={created_at} /> },
  { title: 'Last used', cell: ({ last_used }) => <Time at={last_used} /> },
  { title: 'Actions', cell: (key) => <Actions of={key} /> },
];

export function Keys({ query }: Address) {
  const { key_id } = useCaller();
  const [unsaved, setUnsaved] = useState<readonly IssuedKey[]>([]);
  const create = (
    <Asking label="Create key" kind="primary">
      {(close) => <CreateKey onIssued={(key) => setUnsaved([key, ...unsaved])} onClose={close} />}
    </Asking>
  );
  const empty =
    key_id === null
      ? 'No keys yet, so anyone who can reach this server is an admin. The first key ends that.'
      : 'No stored keys. Those in SVC_API_KEYS are not listed.';
  return (
    <Page title="Keys" actions={create}>
      {unsaved.map((key) => (
        <ShownOnce key={key.raw_key} {...key} onDone={() => setUnsaved(unsaved.filter((other) => other !== key))} />
      ))}
      <Listing label="Keys" route="/keys" at="/keys" query={query} columns={columnsOf(key_id)} empty={empty} />
    </Page>
  );
}
