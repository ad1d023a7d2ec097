import type { ComponentChildren } from 'preact';
import { printable } from '../../../core/text/evidence.js';

interface ButtonProps {
  readonly kind?: 'primary' | 'danger';
  readonly type?: 'submit';
  /** Unlike a disabled button, a busy one keeps the focus. */
  readonly busy?: boolean;
  readonly disabled?: boolean;
  readonly 'aria-label'?: string;
  readonly onClick?: () => void;
  readonly children: ComponentChildren;
}

export function Button({ kind, type, busy, 'aria-label': label, ...rest }: ButtonProps) {
  return (
    <button
      type={type ?? 'button'}
      class={`button ${kind ?? ''}`}
      aria-disabled={busy || undefined}
      aria-label={label && printable(label)}
      {...rest}
    />
  );
}
