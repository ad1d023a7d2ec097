import { safeText } from '../../core/text/evidence.js';
import { InputError } from '../contracts/index.js';
import type { LayerSpec } from './layer-factory.js';

export interface LayerSelection {
  /** All of them, unless given. */
  readonly layers?: readonly string[];
  readonly useLlm?: boolean;
  readonly useUrls?: boolean;
  /** Skips every layer that uses the network, as the setting does. */
  readonly offline?: boolean;
}

export type PlannedLayer = { readonly id: string } & ({ readonly spec: LayerSpec } | { readonly skipped: string });

/** These names are always valid, so a caller that asks for one works whichever plugins are loaded. */
const STANDARD_LAYERS = [
  { id: 'rule_engine', order: 100 },
  { id: 'url_crawler', order: 200 },
  { id: 'llm_analyzer', order: 300 },
  { id: 'threat_intel', order: 400 },
];

function checkNames(asked: readonly string[], known: readonly string[]): void {
  const unknown = asked.find((id) => !known.includes(id));
  if (unknown === undefined && asked.length > 0) return;
  const fault = unknown === undefined ? 'No layer was named' : `Unknown layer "${safeText(unknown, 60)}"`;
  throw new InputError('invalid', `${fault}. The layers are ${known.join(', ')}`);
}

function leftOut(id: string, { layers, useLlm, useUrls }: LayerSelection): string | undefined {
  if (layers && !layers.includes(id)) return 'not among the layers asked for';
  const switchedOff = (id === 'url_crawler' && useUrls === false) || (id === 'llm_analyzer' && useLlm === false);
  return switchedOff ? 'switched off for this scan' : undefined;
}

/** Every known layer in order, each with what to run or why it is skipped. */
export function planLayers(
  provided: readonly LayerSpec[],
  selection: LayerSelection,
  offline: boolean,
): PlannedLayer[] {
  const specs = new Map(provided.map((spec) => [spec.id, spec]));
  const known = [...STANDARD_LAYERS.filter(({ id }) => !specs.has(id)), ...provided]
    .sort((a, b) => a.order - b.order)
    .map(({ id }) => id);
  if (selection.layers) checkNames(selection.layers, known);

  return known.map((id) => {
    const spec = specs.get(id);
    const skipped = leftOut(id, selection);
    if (skipped !== undefined) return { id, skipped };
    if (spec === undefined) return { id, skipped: 'no plugin provides it' };
    return (offline || selection.offline) && spec.network ? { id, skipped: 'the scan is offline' } : { id, spec };
  });
}
