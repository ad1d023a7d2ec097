import { EventEmitter, once } from 'node:events';

export interface Pace {
  /** Most items being worked on. */
  readonly atOnce: number;
  /** Most items begun and not yet handed out. Results wait here while an earlier item is slow. */
  readonly ahead: number;
}

/** The results in the items' order, in runs of as many as are ready. `work` must not reject. */
export async function* inOrder<Item, Result extends object>(
  items: Iterable<Item> | AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
  { atOnce, ahead }: Pace,
): AsyncGenerator<Result[]> {
  const places: { result?: Result }[] = [];
  let working = 0;
  let feeding = true;
  let wanted = true;

  const events = new EventEmitter();
  const changed = () => events.emit('change');
  const until = async (condition: () => boolean) => {
    while (!condition()) await once(events, 'change');
  };

  async function begin(item: Item): Promise<void> {
    const place: (typeof places)[number] = {};
    places.push(place);
    working++;
    place.result = await work(item);
    working--;
    changed();
  }

  async function feed(): Promise<void> {
    for await (const item of items) {
      if (wanted) void begin(item);
      await until(() => !wanted || (working < atOnce && places.length < ahead));
      if (!wanted) return;
    }
  }

  const fed = feed();
  void Promise.allSettled([fed]).then(() => {
    feeding = false;
    changed();
  });
  try {
    for (;;) {
      await until(() => (places[0] ? places[0].result !== undefined : !feeding));
      if (places.length === 0) return await fed;
      const firstOpen = places.findIndex(({ result }) => result === undefined);
      const ready = places.splice(0, firstOpen === -1 ? places.length : firstOpen);
      changed();
      yield ready.flatMap(({ result }) => result ?? []);
    }
  } finally {
    wanted = false;
    changed();
    // A caller that stops early takes away what the work uses, which must not cut it short.
    await until(() => working === 0 && !feeding);
  }
}
