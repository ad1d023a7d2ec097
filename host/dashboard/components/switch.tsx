import { useLayoutEffect, useState } from 'preact/hooks';
import { printable } from '../../../core/text/evidence.js';
import { send } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { Failure } from './states.js';

/** Sets `enabled` of the record at `path`. */
export function Switch({ path, about, enabled }: { path: string; about: string; enabled: boolean }) {
  const { busy, error, run } = useAction();
  // Follows the server's answer at once, because a long list can take seconds to load again.
  const [on, setOn] = useState(enabled);
  useLayoutEffect(() => setOn(enabled), [enabled]);
  return (
    <>
      <button
        type="button"
        class="switch"
        role="switch"
        aria-checked={on}
        aria-label={printable(about)}
        aria-disabled={busy || undefined}
        onClick={() => run(() => send('PUT', path, { enabled: !on }).then(() => setOn(!on)))}
      >
        {on ? 'On' : 'Off'}
      </button>
      <Failure error={error} />
    </>
  );
}
