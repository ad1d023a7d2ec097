import { useRef, useState } from 'preact/hooks';

export interface Action {
  readonly busy: boolean;
  /** Of the last run. Show it with `<Failure>`. */
  readonly error?: Error;
  /** Does nothing while a run is under way, so a double click sends one request. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);
  return {
    ...state,
    async run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      const error = await work().then(
        () => undefined,
        (cause: Error) => cause,
      );
      running.current = false;
      setState({ busy: false, error });
    },
  };
}
