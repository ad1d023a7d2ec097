import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { ApiError } from '../../api/client.js';
import { useKept } from '../../components/use-kept.js';
import { addressOf } from '../../shell/address.js';

interface Run {
  readonly receipt: string;
  /** To the error, if it failed. */
  readonly ended: Promise<Error | undefined>;
}

export interface Submission {
  /** Of the outcome to show. */
  readonly receipt?: string;
  /** The address names an outcome that is not of what the form holds. */
  readonly apart: boolean;
  readonly busy: boolean;
  readonly error?: Error;
  start(work: (receipt: string) => Promise<unknown>): void;
  /** For when the input changes. */
  clear(): void;
}

/** `randomUUID` is missing where the page is served over plain HTTP. */
const newReceipt = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');

export const receiptInAddress = () => new URLSearchParams(location.hash.split('?')[1]).get('result') ?? undefined;

const refusalItem = (receipt: string) => `svc-refusal-${receipt}`;

/** The server keeps no receipt of what it turned away unread, or never got, so the tab does. */
function noteRefusal(receipt: string, error: Error): Error {
  // A reload cuts the request off too, and the scan goes on.
  if (!(error instanceof ApiError) || error.status !== 0) sessionStorage.setItem(refusalItem(receipt), error.message);
  return error;
}

function refusalOf(receipt?: string): Error | undefined {
  const message = receipt && sessionStorage.getItem(refusalItem(receipt));
  return message ? new Error(message) : undefined;
}

/** The last scan of the page at `path`. It goes on when the reader leaves, and the address names its outcome. */
export function useSubmission(path: string): Submission {
  const [run, setRun] = useKept<Run | undefined>(`run ${path}`, undefined);
  const [end, setEnd] = useState<{ run: Run; error?: Error }>();
  // With no new entry in the history and no event, so the field keeps the focus.
  const name = (result?: string) => history.replaceState(history.state, '', addressOf(path, { result }));
  const receipt = receiptInAddress() ?? run?.receipt;
  const apart = receipt !== run?.receipt;
  const busy = !apart && run !== undefined && end?.run !== run;

  useLayoutEffect(() => {
    if (run && ['', '#/', addressOf(path)].includes(location.hash)) name(run.receipt);
  });
  useEffect(() => {
    let wanted = true;
    run?.ended.then((error) => wanted && setEnd({ run, error }));
    return () => {
      wanted = false;
    };
  }, [run]);

  return {
    receipt,
    apart,
    busy,
    error: apart ? refusalOf(receipt) : end?.run === run ? end?.error : undefined,
    start(work) {
      if (busy) return;
      const fresh = newReceipt();
      name(fresh);
      const ended = work(fresh).then(
        () => undefined,
        (error: Error) => noteRefusal(fresh, error),
      );
      setRun({ receipt: fresh, ended });
    },
    clear() {
      if (!run) return;
      name();
      setRun(undefined);
    },
  };
}
