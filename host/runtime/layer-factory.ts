import { sha256Of } from '../../core/digest.js';
import { describeFault } from '../../core/schema/fault.js';
import type { DetectionLayer, LayerProvider, PluginContext, PluginOptions, Rule } from '../contracts/index.js';
import { importPlugin } from './manifest.js';
import { contextFor } from './plugin-cache.js';

/** Plain data from which any thread can build a layer. */
export interface LayerSpec {
  readonly id: string;
  readonly order: number;
  readonly network: boolean;
  readonly module: string;
  readonly options: PluginOptions;
}

export interface BuiltLayer {
  readonly layer: DetectionLayer;
  readonly rules: ReadonlyMap<string, Rule>;
  /** A digest of all that is known to change its findings. */
  readonly revision: string;
}

export async function buildLayer(provider: LayerProvider | undefined, context: PluginContext): Promise<BuiltLayer> {
  const { isDetectionLayer } = await import('./layer.validator.js');
  const layer: unknown = await provider?.create(context);
  if (!isDetectionLayer(layer)) {
    throw new Error(`is malformed: ${describeFault(isDetectionLayer.errors, 'what create returns')}`);
  }
  if (typeof layer.scan !== 'function') throw new Error('is malformed: scan must be a function');
  const rules = new Map(layer.rules.map((rule) => [rule.id, rule]));
  const twice = layer.rules.find((rule) => rules.get(rule.id) !== rule);
  if (twice) throw new Error(`is malformed: it declares the rule ${twice.id} twice`);
  const revision = sha256Of(JSON.stringify([context.options, layer.rules, layer.revision]));
  return { layer, rules, revision };
}

/** Builds each layer once for its thread. */
export class LayerFactory {
  private readonly layers = new Map<string, Promise<BuiltLayer>>();

  constructor(private readonly services: Omit<PluginContext, 'options'>) {}

  get(spec: LayerSpec): Promise<BuiltLayer> {
    let built = this.layers.get(spec.id);
    if (built === undefined) {
      built = this.build(spec);
      this.layers.set(spec.id, built);
      // The cause may pass, so the next scan tries again.
      built.catch(() => this.layers.delete(spec.id));
    }
    return built;
  }

  private async build({ id, module, options }: LayerSpec): Promise<BuiltLayer> {
    const { name, layers } = await importPlugin(module);
    const provider = layers?.find((candidate) => candidate.id === id);
    return buildLayer(provider, contextFor(name, options, this.services));
  }
}
