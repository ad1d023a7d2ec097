import { useState } from 'preact/hooks';
import { type Caller, useCaller } from '../shell/session.js';

const kept = new WeakMap<Caller, Map<string, unknown>>();

/** State that is still there on coming back from a report, and gone after signing out. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const caller = useCaller();
  const values = kept.get(caller) ?? new Map<string, unknown>();
  kept.set(caller, values);
  const [value, setValue] = useState(values.has(name) ? (values.get(name) as Value) : initial);
  return [
    value,
    (next) => {
      values.set(name, next);
      setValue(next);
    },
  ];
}
