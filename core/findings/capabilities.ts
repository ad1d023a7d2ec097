import { safeText } from '../text/evidence.js';
import type { Capabilities } from './scan.js';

export const MAX_CAPABILITIES_PER_KIND = 1000;

type Kind = keyof Capabilities;

function byKind(list: (kind: Kind) => readonly string[]): Capabilities {
  return {
    hosts: list('hosts'),
    secrets: list('secrets'),
    programs: list('programs'),
    writes: list('writes'),
    autoruns: list('autoruns'),
  };
}

const distinct = (items: readonly string[]) => [...new Set(items)].sort();

export const NO_CAPABILITIES: Capabilities = byKind(() => Object.freeze([]));

/** What one layer reported, made safe to show. There is a note for each list that was cut. */
export function completeCapabilities(reported: Partial<Capabilities>): { capabilities: Capabilities; notes: string[] } {
  const notes: string[] = [];
  const capabilities = byKind((kind) => {
    const items = distinct(reported[kind] ?? []);
    if (items.length > MAX_CAPABILITIES_PER_KIND) {
      notes.push(`${kind}: the first ${MAX_CAPABILITIES_PER_KIND} of ${items.length} are listed`);
    }
    return items.slice(0, MAX_CAPABILITIES_PER_KIND).map((item) => safeText(item));
  });
  return { capabilities, notes };
}

/** What `capabilities` has and `known` lacks. */
export function capabilitiesBeyond(capabilities: Capabilities, known: Capabilities): Capabilities {
  return byKind((kind) => {
    const familiar = new Set(known[kind]);
    return capabilities[kind].filter((item) => !familiar.has(item));
  });
}

export function mergeCapabilities(all: readonly Capabilities[]): Capabilities {
  return byKind((kind) => distinct(all.flatMap((capabilities) => capabilities[kind])));
}
