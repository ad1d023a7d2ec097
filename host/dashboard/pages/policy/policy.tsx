import type { Policy as Rules } from '../../../../core/policy/policy.js';
import type { PolicyRecord } from '../../../../core/team/review.js';
import { useData } from '../../api/use-data.js';
import { Button } from '../../components/button.js';
import { Page } from '../../components/page.js';
import { Empty, Loaded } from '../../components/states.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import { useKept } from '../../components/use-kept.js';
import { useCaller } from '../../shell/session.js';
import { type Draft, Editor } from './editor.js';
import { textOf } from './policy-text.js';

type Held = PolicyRecord & { readonly configured: readonly Rules[] };

function Yaml({ policy }: { policy: Rules }) {
  const lines = textOf(policy).trimEnd().split('\n');
  return (
    <div class="evidence policy-text">
      {lines.map((line, at) => (
        <Untrusted key={at} text={line} code />
      ))}
    </div>
  );
}

function InForce({ revision, policy, updated_at, updated_by, configured }: Held) {
  return (
    <div class="page">
      <section class="stack">
        <h2>In force</h2>
        {revision === 0 ? (
          <Empty>No policy has been saved.</Empty>
        ) : (
          <>
            <p class="muted">
              Revision {revision}, by <Untrusted text={updated_by?.name ?? 'somebody'} />, <Time at={updated_at} />
            </p>
            <Yaml policy={policy} />
          </>
        )}
      </section>
      {configured.length > 0 && (
        <section class="stack">
          <h2>From the server's own files</h2>
          <p class="muted">Enforced too. It can be changed only on the server.</p>
          {configured.map((one, at) => (
            <Yaml key={at} policy={one} />
          ))}
        </section>
      )}
    </div>
  );
}

export function Policy() {
  const held = useData<Held>('/policy');
  const { permissions } = useCaller();
  const maySave = permissions.includes('config:manage');
  const [draft, setDraft] = useKept<Draft | undefined>('policy', undefined);
  const current = held.answer?.data;
  const edit = current && !draft && permissions.includes('audit:read') && (
    <Button kind="primary" onClick={() => setDraft({ text: textOf(current.policy), base: current.revision })}>
      {maySave ? 'Edit' : 'Try a change'}
    </Button>
  );
  const inForce = <Loaded from={held}>{(data) => <InForce {...data} />}</Loaded>;
  return (
    <Page title="Policy" actions={edit}>
      {draft ? (
        <Editor draft={draft} onChange={setDraft} revision={current?.revision} maySave={maySave} beside={inForce} />
      ) : (
        inForce
      )}
    </Page>
  );
}
