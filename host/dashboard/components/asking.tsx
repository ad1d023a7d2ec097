import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from './button.js';

interface AskingProps {
  readonly label: string;
  /** Tells one row's button from another's, for screen readers. */
  readonly about?: string;
  readonly kind?: 'primary' | 'danger';
  children(close: () => void): ComponentChildren;
}

/** A button that opens a dialog. */
export function Asking({ label, about, kind, children }: AskingProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button kind={kind} aria-label={about && `${label} ${about}`} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && children(() => setOpen(false))}
    </>
  );
}
