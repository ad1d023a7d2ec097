import { useEffect, useState } from 'preact/hooks';
import { type Answer, apiEvents, forget, get, type Query, withQuery } from './client.js';

export interface Loading<Data> {
  /** Undefined while the first answer is awaited, and after an error. */
  readonly answer?: Answer<Data>;
  readonly error?: Error;
  reload(): void;
}

/** Reads a route, and again after every change. Show the result with `<Loaded>`. */
export function useData<Data>(route: string, query?: Query): Loading<Data> {
  const path = withQuery(route, query);
  const [outcome, setOutcome] = useState<{ path: string; answer?: Answer<Data>; error?: Error }>();
  const [round, setRound] = useState(0);

  useEffect(() => {
    let wanted = true;
    const again = () => setRound(round + 1);
    get<Data>(path).then(
      (answer) => wanted && setOutcome({ path, answer }),
      (error: Error) => wanted && setOutcome({ path, error }),
    );
    apiEvents.addEventListener('change', again);
    return () => {
      wanted = false;
      apiEvents.removeEventListener('change', again);
    };
  }, [path, round]);

  return {
    ...(outcome?.path === path && outcome),
    reload() {
      forget(path);
      if (outcome?.error) setOutcome(undefined);
      setRound(round + 1);
    },
  };
}
