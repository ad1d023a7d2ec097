import type { ApiKey, Role } from '../../../../core/access/api-key.js';
import { ApiError, apiEvents, refresh, request, send, storeKey } from '../../api/client.js';
import { Confirm } from '../../components/dialog.js';
import { Field } from '../../components/field.js';
import { Options } from '../../components/options.js';
import { Untrusted } from '../../components/untrusted.js';
import { useForm } from '../../components/use-form.js';
import { useCaller } from '../../shell/session.js';

export interface IssuedKey {
  readonly name: string;
  readonly raw_key: string;
}

const ROLES: Readonly<Record<string, string>> = {
  admin: 'Does everything, and alone manages the policy, schedules and keys.',
  analyst: 'Scans, approves and bans, manages intelligence, and reads reports, the fleet and the audit log.',
  scanner: "Scans, asks for reviews, and reads reports but for other machines'.",
  readonly: 'Reads reports, reviews, the fleet and the audit log.',
} satisfies Record<Role, string>;

function RoleField(bound: { value: string }) {
  return (
    <Field label="Role" hint={ROLES[bound.value]}>
      <select {...bound}>
        <Options of={Object.keys(ROLES)} />
      </select>
    </Field>
  );
}

/** The list reloads after a change. Without the new key that would be refused, and the key leave the page unseen. */
async function issueFirst(name: string): Promise<IssuedKey> {
  const issued: IssuedKey = await (await request('POST', '/keys', { name, role: 'admin' })).json();
  storeKey(issued.raw_key);
  for (const event of ['key', 'change']) apiEvents.dispatchEvent(new Event(event));
  return issued;
}

export function CreateKey({ onIssued, onClose }: { onIssued(key: IssuedKey): void; onClose(): void }) {
  const first = useCaller().key_id === null;
  const { values, bind } = useForm({ name: '', role: 'readonly' });
  const create = async () =>
    onIssued(await (first ? issueFirst(values.name) : send<IssuedKey>('POST', '/keys', values)));
  return (
    <Confirm
      title={first ? 'Create the first key' : 'Create a key'}
      action={first ? 'Create and require keys' : 'Create'}
      kind="primary"
      onConfirm={create}
      onClose={onClose}
    >
      {first && (
        <p class="warning-note">
          From now on every caller needs a key, scripts too, and that cannot be undone. This one is an admin's, and this
          tab signs in with it.
        </p>
      )}
      <Field label="Name">
        <input required {...bind('name')} />
      </Field>
      {!first && <RoleField {...bind('role')} />}
    </Confirm>
  );
}

function OwnKeyWarning({ of, children }: { of: ApiKey; children: string }) {
  if (useCaller().key_id !== of.id) return null;
  return (
    <p class="warning-note">
      You are signed in with this key. {children} Without another admin's key, only <code>svc keys</code> on the server
      can make one.
    </p>
  );
}

export function ChangeRole({ of, onClose }: { of: ApiKey; onClose(): void }) {
  const { values, bind } = useForm({ role: of.role });
  const change = () =>
    send('PUT', `/keys/${of.id}/role`, { ...values, previous_role: of.role }).catch((error: unknown) => {
      // The list then brings the role that the refusal named, and a second try replaces that one.
      if (error instanceof ApiError && error.status === 409) refresh();
      throw error;
    });
  return (
    <Confirm title="Change this key's role" action="Change role" kind="primary" onConfirm={change} onClose={onClose}>
      <Untrusted text={of.name} />
      <RoleField {...bind('role')} />
      <OwnKeyWarning of={of}>With another role you lose this page.</OwnKeyWarning>
    </Confirm>
  );
}

export function Revoke({ of, onClose }: { of: ApiKey; onClose(): void }) {
  const revoke = () => send('DELETE', `/keys/${of.id}`);
  return (
    <Confirm title="Revoke this key?" action="Revoke" onConfirm={revoke} onClose={onClose}>
      <p>
        <b>
          <Untrusted text={of.name} />
        </b>{' '}
        stops working at once, and for good.
      </p>
      <OwnKeyWarning of={of}>You will be signed out.</OwnKeyWarning>
    </Confirm>
  );
}
