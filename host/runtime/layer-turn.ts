import { capabilitiesOf } from '../../core/acts/capabilities.js';
import { withSecretsNoted } from '../../core/findings/masked-indicators.js';
import { Payloads } from '../../core/findings/payload.js';
import { riskScore } from '../../core/findings/score.js';
import { Sites } from '../../core/findings/site.js';
import { mainPath } from '../../core/skill/skill.js';
import { SkillDocument } from '../../core/text/document.js';
import { passagesOf } from '../../core/text/passages/file-passages.js';
import type { DetectionLayer, RescanInput, Skill } from '../contracts/index.js';
import { causeOf, withinTime } from './failure.js';
import type { BuiltLayer } from './layer-factory.js';
import { layerResult } from './layer-output.js';
import { type Detections, type LayerResult, withoutReport } from './layer-result.js';

/** One question to one layer. To build the layer is part of its time. */
export interface Turn {
  readonly id: string;
  build(): Promise<BuiltLayer>;
  readonly seconds: number;
}

const decoded = new WeakMap<Skill, readonly SkillDocument[]>();

function documentsOf(skill: Skill): readonly SkillDocument[] {
  const documents = decoded.get(skill) ?? Object.freeze(skill.files.map((file) => new SkillDocument(file)));
  decoded.set(skill, documents);
  return documents;
}

async function ask(
  { id, build, seconds }: Turn,
  question: (layer: DetectionLayer, signal: AbortSignal) => unknown,
  main?: string,
  sites?: Sites,
): Promise<LayerResult> {
  try {
    return await withinTime(seconds, async (signal) => {
      const built = await build();
      return layerResult(id, built, await question(built.layer, signal), main, sites);
    });
  } catch (error) {
    return withoutReport(id, 'failed', causeOf(error));
  }
}

export async function scanWith(turn: Turn, skill: Skill, known: Detections): Promise<LayerResult> {
  // Frozen, so that a layer cannot change what another one reported.
  for (const finding of known.findings) Object.freeze(Object.freeze(finding).metadata);
  for (const act of known.acts) Object.freeze(act);
  const documents = documentsOf(skill);
  const input = {
    ...known,
    capabilities: capabilitiesOf(known.acts),
    skill,
    documents,
    score: riskScore(known.findings),
  };
  const deadline = Date.now() + turn.seconds * 1000;
  const answer = await ask(
    turn,
    (layer, signal) =>
      layer.scan({
        ...input,
        signal,
        deadline,
        get passages() {
          return passagesOf(documents);
        },
      }),
    mainPath(skill),
    new Sites(documents),
  );
  const result = { ...answer, indicators: withSecretsNoted(answer.indicators, documents) };
  if (result.findings.length === 0) return result;
  const payloads = new Payloads(skill, documents);
  const findings = result.findings.map((one) => ({ ...one, payload_hash: payloads.hashOf(one, result.indicators) }));
  return { ...result, findings };
}

export function rescanWith(turn: Turn, input: RescanInput): Promise<LayerResult> {
  return ask(turn, (layer) => (layer.rescan ? layer.rescan(input) : { skipped: 'it has no rescan method' }));
}
