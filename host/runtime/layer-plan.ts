import { type LayerSelection, STANDARD_LAYERS, whyLeftOut } from '../../core/findings/standard-layers.js';
import { safeText } from '../../core/text/evidence.js';
import { InputError } from '../contracts/index.js';
import type { LayerSpec } from './layer-factory.js';

export type PlannedLayer = { readonly id: string } & ({ readonly spec: LayerSpec } | { readonly skipped: string });

function checkNames(asked: readonly string[], known: readonly string[]): void {
  const unknown = asked.find((id) => !known.includes(id));
  if (unknown === undefined && asked.length > 0) return;
  const fault = unknown === undefined ? 'No layer was named' : `Unknown layer "${safeText(unknown, 60)}"`;
  throw new InputError('invalid', `${fault}. The layers are ${known.join(', ')}`);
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
    const skipped = whyLeftOut(id, selection);
    if (skipped !== undefined) return { id, skipped };
    if (spec === undefined) return { id, skipped: 'no plugin provides it' };
    return (offline || selection.offline) && spec.network ? { id, skipped: 'the scan is offline' } : { id, spec };
  });
}
