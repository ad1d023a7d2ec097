import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding } from '../../../../core/findings/finding.js';
import { hasCause } from '../../../../core/policy/decision.js';
import { shownName } from '../../../../core/reports/component.js';
import type { ScanResult } from '../../../../core/reports/scan-result.js';
import { counted } from '../../../../core/reports/text/wording.js';
import type { RulingRecord } from '../../../../core/team/review.js';
import { send, withQuery } from '../../api/client.js';
import { Asking } from '../../components/asking.js';
import { Confirm } from '../../components/dialog.js';
import { Check, Field } from '../../components/field.js';
import { Untrusted } from '../../components/untrusted.js';
import { useForm } from '../../components/use-form.js';

/** What is ruled on. A request outlives its scan, so it goes by its own id. */
export interface Subject {
  readonly scan: Omit<ScanResult, 'finding_count_by_severity'>;
  readonly review_id?: string;
}

interface Terms {
  readonly reason: string;
  readonly expires: string | null;
}

interface ReasonedProps {
  readonly action: string;
  readonly title: string;
  readonly about?: string;
  readonly kind?: 'primary' | 'danger';
  readonly mayExpire?: boolean;
  onConfirm(terms: Terms): Promise<unknown>;
  /** What will happen. */
  readonly children: ComponentChildren;
}

function ReasonForm({
  action,
  title,
  kind,
  mayExpire,
  onConfirm,
  onClose,
  children,
}: ReasonedProps & { onClose(): void }) {
  const { values, bind } = useForm({ reason: '', expires: '' });
  const confirm = () => onConfirm({ reason: values.reason.trim(), expires: values.expires || null });
  return (
    <Confirm title={title} action={action} kind={kind ?? 'primary'} onConfirm={confirm} onClose={onClose}>
      {children}
      <Field label="Reason">
        <input required pattern=".*\S.*" maxLength={500} autofocus {...bind('reason')} />
      </Field>
      {mayExpire && (
        <Field label="Last day" hint="In UTC. Without one, it holds until it is revoked.">
          <input type="date" min={new Date().toISOString().slice(0, 10)} {...bind('expires')} />
        </Field>
      )}
    </Confirm>
  );
}

/** A button for something that is done only with a reason. */
function Reasoned(props: ReasonedProps) {
  return (
    <Asking label={props.action} about={props.about} kind={props.kind}>
      {(close) => <ReasonForm {...props} onClose={close} />}
    </Asking>
  );
}

const rule = ({ scan, review_id }: Subject, ruling: object) =>
  send('POST', '/rulings', { ...(review_id ? { review_id } : { scan_id: scan.scan_id }), ...ruling });

const Name = ({ scan }: Subject) => (
  <b>
    <Untrusted text={shownName(scan)} />
  </b>
);

function ApproveForm({ subject, onClose }: { subject: Subject; onClose(): void }) {
  const [exempt, setExempt] = useState(false);
  const { findings, decision, coverage, verdict } = subject.scan;
  return (
    <ReasonForm
      action="Approve"
      title="Approve this content"
      mayExpire
      onConfirm={(terms) => rule(subject, { kind: 'approval', exempt, ...terms })}
      onClose={onClose}
    >
      <p>
        Approves this exact content of <Name {...subject} /> for the whole team
        {findings.length > 0 && `, and accepts its ${counted(findings.length, 'finding')}`}.
        {!coverage.complete && ' Its scan is incomplete.'}
      </p>
      {hasCause(decision, 'verdict') && <p class="warning-note">It is {verdict}. Once approved, agents may load it.</p>}
      <Check label="Exempt it from the policy's rules" checked={exempt} onChange={setExempt} />
      {hasCause(decision, 'policy') && !exempt && (
        <p class="warning-note">It breaks the policy, so it stays blocked unless you exempt it.</p>
      )}
    </ReasonForm>
  );
}

export function Approve(subject: Subject) {
  return <Asking label="Approve">{(close) => <ApproveForm subject={subject} onClose={close} />}</Asking>;
}

export function Ban(subject: Subject) {
  const ban = (terms: Terms) => rule(subject, { kind: 'ban', ...terms });
  return (
    <Reasoned action="Ban" title="Ban this content" kind="danger" mayExpire onConfirm={ban}>
      <p>
        Blocks this exact content of <Name {...subject} /> on every machine, approved or not. Whoever is blocked reads
        your reason. An edit makes another content, which the ban does not cover.
      </p>
    </Reasoned>
  );
}

export function Decline({ id }: { id: string }) {
  const decline = ({ reason }: Terms) => send('POST', `/reviews/${id}/decline`, { reason });
  return (
    <Reasoned action="Decline" title="Decline this request" onConfirm={decline}>
      <p>Closes the request with no ruling. Those who asked can read your reason, and can ask again.</p>
    </Reasoned>
  );
}

export type Acceptable = Pick<Finding, 'fingerprint' | 'title' | 'file' | 'line_start'>;

export function Accept({ subject, finding }: { subject: Subject; finding: Acceptable }) {
  const { fingerprint, title, file, line_start } = finding;
  const about = `${title} at ${file}:${line_start}`;
  const accept = (terms: Terms) => rule(subject, { kind: 'acceptance', fingerprint, ...terms });
  return (
    <Reasoned action="Accept" about={about} title="Accept this finding" mayExpire onConfirm={accept}>
      <p>
        <Untrusted text={about} />
      </p>
      <p>
        From the next scan it does not count in this content of <Name {...subject} />. Nothing is approved.
      </p>
    </Reasoned>
  );
}

export function Revoke({ ruling: { id, kind, name } }: { ruling: RulingRecord }) {
  const about = `${kind} of ${name ?? id}`;
  const revoke = ({ reason }: Terms) => send('DELETE', withQuery(`/rulings/${id}`, { reason }));
  return (
    <Reasoned action="Revoke" about={about} title={`Revoke this ${kind}`} kind="danger" onConfirm={revoke}>
      <p>
        The <Untrusted text={about} /> ends with the next scan, on every machine.
      </p>
    </Reasoned>
  );
}
