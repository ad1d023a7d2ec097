import { send } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { Failure } from './states.js';

/** Sets `enabled` of the record at `path`. */
export function Switch({ path, about, enabled }: { path: string; about: string; enabled: boolean }) {
  const { busy, error, run } = useAction();
  return (
    <>
      <button
        type="button"
        class="switch"
        role="switch"
        aria-checked={enabled}
        aria-label={about}
        aria-disabled={busy || undefined}
        onClick={() => run(() => send('PUT', path, { enabled: !enabled }))}
      >
        {enabled ? 'On' : 'Off'}
      </button>
      <Failure error={error} />
    </>
  );
}
