import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Receipt } from '../../../../core/reports/receipt.js';
import { ApiError } from '../../api/client.js';
import { useData } from '../../api/use-data.js';
import { Button } from '../../components/button.js';
import { Check } from '../../components/field.js';
import { Empty, Failure, Loaded } from '../../components/states.js';
import { Time } from '../../components/time.js';
import { useKept } from '../../components/use-kept.js';
import { addressOf } from '../../shell/address.js';
import { useCaller } from '../../shell/session.js';
import type { Submission } from './use-submission.js';

export type Choices = Record<'use_urls' | 'use_llm', boolean>;

type ShowResult = (receipt: Receipt) => ComponentChildren;

function Outcome({ id, result }: { id: string; result: ShowResult }) {
  const receipt = useData<Receipt>(`/scan/receipts/${encodeURIComponent(id)}`);
  const reports = <a href={addressOf('/reports')}>Reports</a>;
  if (receipt.error instanceof ApiError && receipt.error.status === 404)
    return <Empty>No result has this address: the upload was cut off, or it is too old. Look under {reports}.</Empty>;
  return (
    <Loaded from={receipt}>
      {(data) => {
        if (data.error !== null) return <Failure error={new Error(data.error)} />;
        if (data.status === 'completed') return result(data);
        return (
          <Empty>
            This scan began at <Time at={data.created_at} /> and has not ended.{' '}
            <Button onClick={receipt.reload}>Look again</Button>
          </Empty>
        );
      }}
    </Loaded>
  );
}

interface ScanFormProps {
  readonly action: string;
  /** The address of the form with no result. */
  readonly path: string;
  readonly submission: Submission;
  onScan(choices: Choices, receipt: string): Promise<unknown>;
  readonly result: ShowResult;
  readonly children: ComponentChildren;
}

/** The form and its outcome. An outcome of some other input stands alone, so that nobody takes it for this one's. */
export function ScanForm({ action, path, submission, onScan, result, children }: ScanFormProps) {
  const { offline } = useCaller();
  const [choices, setChoices] = useKept<Choices>('choices', { use_urls: !offline, use_llm: !offline });
  const { receipt, apart, busy, error } = submission;
  const outcome = receipt && !busy && !error && <Outcome key={receipt} id={receipt} result={result} />;
  if (apart) {
    return (
      <>
        <p>
          <a href={addressOf(path)}>{action} something else</a>
        </p>
        <Failure error={error} />
        {outcome}
      </>
    );
  }
  const submit = (event: Event) => {
    event.preventDefault();
    submission.start((fresh) => onScan(choices, fresh));
  };
  const choice = (name: keyof Choices, label: string) => (
    <Check
      label={label}
      checked={choices[name]}
      onChange={(on) => {
        setChoices({ ...choices, [name]: on });
        submission.clear();
      }}
    />
  );
  return (
    <>
      <form class="stack" onSubmit={submit}>
        {children}
        <div class="row switches">
          <Button type="submit" kind="primary" busy={busy}>
            {action}
          </Button>
          {offline && <span class="muted">This server is offline: it fetches no link and asks no model.</span>}
          {!offline && choice('use_urls', 'Fetch its links')}
          {!offline && choice('use_llm', 'Ask the model, if the server has one')}
          <span class="muted" role="status">
            {busy && 'Scanning…'}
          </span>
        </div>
        <Failure error={error} />
      </form>
      {outcome}
    </>
  );
}

/** It appears below the form, so it takes the focus and comes into view. */
export function ResultHeading({ children }: { children: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus({ preventScroll: true });
    heading.current?.scrollIntoView();
  }, []);
  return (
    <h2 ref={heading} class="result" tabIndex={-1}>
      {children}
    </h2>
  );
}
