import { remembered } from '../../../../host/contracts/internal.js';
import { pattern } from '../../matching/pattern.js';
import { bounded, replaceMarks, UNKNOWN } from '../marks.js';
import { NETWORK_LIBRARY } from './library-network.js';
import { SERVICE_LIBRARY } from './library-services.js';
import { SYSTEM_LIBRARY } from './library-system.js';
import { TEXT_LIBRARY } from './library-text.js';
import { inputsOf, type LibraryCall, type LibraryEntry, type Value } from './value.js';

const LIBRARY = [...SYSTEM_LIBRARY, ...SERVICE_LIBRARY, ...NETWORK_LIBRARY, ...TEXT_LIBRARY].map((entry) => ({
  entry,
  // It keeps most of these expressions from being compiled for a short script.
  filter: pattern(entry[0].source),
}));

const entriesFor = remembered(
  (name): readonly LibraryEntry[] =>
    LIBRARY.filter(({ entry, filter }) => filter.mayMatch(name) && entry[0].test(name)).map(({ entry }) => entry),
  20_000,
);

export const isInLibrary = (name: string): boolean => entriesFor(name).length > 0;

/** What a call of something that the skill does not define does, and gives. */
export function callLibrary(call: LibraryCall): Value {
  for (const [, effect] of entriesFor(call.name)) {
    const result = effect(call);
    if (result !== undefined) return typeof result === 'string' ? { text: bounded(result) } : result;
  }
  // A client built from a key does not leak the key in its answers, but a wrapper round stolen data still holds the data.
  const carried = replaceMarks(inputsOf(call), (mark) =>
    call.trace.directOrigins(mark)[0]?.kind === 'variable' ? '' : mark,
  );
  return { text: call.trace.narrow(carried) || UNKNOWN };
}
