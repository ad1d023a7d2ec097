import { download } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { Button } from './button.js';
import { Failure } from './states.js';

export function Download({ path, fileName, children }: { path: string; fileName: string; children: string }) {
  const { busy, error, run } = useAction();
  return (
    <>
      <Button busy={busy} onClick={() => run(() => download(path, fileName))}>
        {children}
      </Button>
      <Failure error={error} />
    </>
  );
}
