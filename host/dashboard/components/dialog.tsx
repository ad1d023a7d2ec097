import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useAction } from '../api/use-action.js';
import { Button } from './button.js';
import { Failure } from './states.js';

interface ConfirmProps {
  readonly title: string;
  /** The words on the button, such as "Revoke". */
  readonly action: string;
  readonly kind?: 'primary' | 'danger';
  /** The dialog closes when this resolves, and shows the error when it rejects. */
  onConfirm(): Promise<unknown>;
  onClose(): void;
  /** A sentence, or the fields of a form. */
  readonly children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Confirm({ title, action, kind = 'danger', onConfirm, onClose, children }: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const { busy, error, run } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const submit = (event: Event) => {
    event.preventDefault();
    run(() => onConfirm().then(close));
  };
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2 id={heading}>{title}</h2>
        {children}
        <Failure error={error} />
        <div class="row end">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" kind={kind} busy={busy}>
            {action}
          </Button>
        </div>
      </form>
    </dialog>
  );
}
