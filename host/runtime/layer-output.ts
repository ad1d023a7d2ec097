import { actsListed } from '../../core/acts/capabilities.js';
import { ACTS_CUT, completeActs } from '../../core/acts/complete.js';
import { completeFindings } from '../../core/findings/complete.js';
import type { Sites } from '../../core/findings/site.js';
import { describeFault } from '../../core/schema/fault.js';
import { safeText } from '../../core/text/evidence.js';
import type { LayerReport, LayerSkip } from '../contracts/index.js';
import { causeOf } from './failure.js';
import { isLayerOutput } from './layer.validator.js';
import type { BuiltLayer } from './layer-factory.js';
import { type LayerResult, withoutReport } from './layer-result.js';

const NOTE_LENGTH = 2000;

function reported(
  id: string,
  { rules, revision }: BuiltLayer,
  output: unknown,
  main: string,
  sites?: Sites,
): LayerResult {
  if (!isLayerOutput(output)) throw new TypeError(describeFault(isLayerOutput.errors, 'the result'));
  const report: LayerReport & Partial<LayerSkip> = output;
  if (report.skipped !== undefined) {
    if (report.findings?.length) throw new TypeError('a skipped layer cannot have findings');
    return { ...withoutReport(id, 'skipped', safeText(report.skipped)), revision };
  }
  const { findings, notes: cutFindings } = completeFindings(report.findings ?? [], rules, id, sites);
  const { acts, cut } = completeActs([...(report.acts ?? []), ...actsListed(report.capabilities ?? {}, main)]);
  const notes = [
    ...[report.failure, report.note].flatMap((text) => (text ? safeText(text, NOTE_LENGTH) : [])),
    ...cutFindings,
  ];
  return {
    id,
    status: report.failure ? 'failed' : 'ran',
    reason: notes.join('; ') || null,
    revision,
    findings,
    acts,
    // Copied field by field, so that nothing else which the layer put there travels on.
    indicators: (report.indicators ?? []).map(({ type, value, file, line, mentioned }) =>
      mentioned ? { type, value, file, line, mentioned } : { type, value, file, line },
    ),
    unread: [
      ...(report.unread ?? []).map(({ file, reason }) => ({ file, reason: safeText(reason) })),
      ...cut.map((file) => ({ file, reason: ACTS_CUT })),
    ],
  };
}

/** Malformed output fails the layer, and none of it is used. `main` is the skill's main file. */
export function layerResult(id: string, built: BuiltLayer, output: unknown, main = '', sites?: Sites): LayerResult {
  try {
    return reported(id, built, output, main, sites);
  } catch (error) {
    return withoutReport(id, 'failed', `returned malformed data: ${causeOf(error)}`);
  }
}
