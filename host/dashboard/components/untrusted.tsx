import { printable } from '../../../core/text/evidence.js';

/** Text that someone else wrote. It cannot hide, reorder its neighbours or widen the page. */
export function Untrusted({ text, code }: { text: string; code?: boolean }) {
  return (
    <bdi class={code ? 'untrusted code' : 'untrusted'} dir="ltr">
      {printable(text)}
    </bdi>
  );
}
