import { sift } from '../../core/findings/accept.js';
import type { Suppressions } from '../../core/findings/suppressions.js';
import type { IntelRevision, RescanInput, Skill } from '../contracts/index.js';
import { withinTime } from './failure.js';
import type { LayerFactory, LayerSpec } from './layer-factory.js';
import { type Detections, type LayerResult, mergeDetections } from './layer-result.js';

/** It brings all the code that reads text, which a remembered result does without. */
const turns = () => import('./layer-turn.js');

/** Layers to run on one skill, one after another. Plain data. */
export interface Stage {
  readonly skill: Skill;
  readonly layers: readonly LayerSpec[];
  /** What the layers before these found. */
  readonly earlier: Detections;
  /** Of the intelligence when the scan began. It saves a worker the question. */
  readonly revision?: IntelRevision;
  /** A layer sees neither the findings that it accepts nor their part in the score. Results still hold them. */
  readonly suppressions?: Suppressions;
}

export interface LayerRunner {
  /** One result for each layer, in order. A layer's fault is its result, never a rejection. */
  run(stage: Stage): Promise<LayerResult[]>;
}

/** Wraps each layer's turn. A worker uses it to tell the main thread where it is. */
export type Supervisor = (id: string, turn: () => Promise<LayerResult>) => Promise<LayerResult>;

/** Runs layers on the thread that calls it. */
export class ThreadRunner implements LayerRunner {
  private readonly idleResults = new Map<string, Promise<LayerResult | undefined>>();

  constructor(
    private readonly factory: Pick<LayerFactory, 'get'>,
    private readonly timeLimit: number,
    private readonly supervise: Supervisor = (_, turn) => turn(),
  ) {}

  async run({ skill, layers, earlier, suppressions }: Stage): Promise<LayerResult[]> {
    const { scanWith } = await turns();
    const results: LayerResult[] = [];
    for (const spec of layers) {
      const found = mergeDetections([earlier, ...results]);
      const known = suppressions ? { ...found, findings: sift(found.findings, suppressions).findings } : found;
      results.push(await this.supervise(spec.id, () => scanWith(this.turnOf(spec), skill, known)));
    }
    return results;
  }

  async rescan(spec: LayerSpec, input: RescanInput): Promise<LayerResult> {
    return (await turns()).rescanWith(this.turnOf(spec), input);
  }

  /** What the layer answers for every skill, if it says that it is idle. One that cannot be built fails in its turn. */
  idleResult(spec: LayerSpec): Promise<LayerResult | undefined> {
    const result =
      this.idleResults.get(spec.id) ??
      withinTime(this.timeLimit, () => this.factory.get(spec)).then(
        async (built) =>
          built.layer.idle
            ? (await import('./layer-output.js')).layerResult(spec.id, built, { skipped: built.layer.idle })
            : undefined,
        () => undefined,
      );
    this.idleResults.set(spec.id, result);
    return result;
  }

  private turnOf(spec: LayerSpec) {
    return { id: spec.id, build: () => this.factory.get(spec), seconds: this.timeLimit };
  }
}
