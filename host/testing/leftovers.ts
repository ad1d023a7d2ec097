import { AsyncLocalStorage, createHook } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Node's names for what keeps running by itself. */
const LASTING: Readonly<Record<string, string>> = {
  Timeout: 'a timer',
  TCPWRAP: 'a connection',
  TCPSERVERWRAP: 'a server',
  UDPWRAP: 'a socket',
  PROCESSWRAP: 'a process',
  WORKER: 'a thread',
  FSEVENTWRAP: 'a file watcher',
};

/** Runs `work`, and names what it started and did not end. What other tests start meanwhile is not counted. */
export async function watchLeftovers<Value>(work: () => Promise<Value>): Promise<{ value: Value; left: string[] }> {
  const inside = new AsyncLocalStorage<true>();
  const running = new Map<number, { name: string; resource: { unref?(): void } }>();
  const hook = createHook({
    init(id, type, _trigger, resource) {
      const name = LASTING[type];
      if (name && inside.getStore()) running.set(id, { name, resource });
    },
    destroy: (id) => void running.delete(id),
  }).enable();
  try {
    const value = await inside.run(true, work);
    // A handle closes in one turn, and its end is told in the next.
    await nextTurn();
    await nextTurn();
    return { value, left: [...new Set([...running.values()].map(({ name }) => name))] };
  } finally {
    hook.disable();
    inside.disable();
    // Or the test that reports them would never end.
    for (const { resource } of running.values()) resource.unref?.();
  }
}
