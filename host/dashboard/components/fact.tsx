import type { ComponentChildren } from 'preact';
import { Untrusted } from './untrusted.js';

/** A line of a `<dl class="facts">`, left out when there is nothing to say. A string is taken as untrusted. */
export function Fact({ name, lines, children }: { name: string; lines?: boolean; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>{typeof children === 'string' ? <Untrusted text={children} lines={lines} /> : children}</dd>
    </div>
  );
}
