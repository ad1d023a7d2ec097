import { isDeepStrictEqual } from 'node:util';
import { THREAT_INTEL } from '../../core/findings/standard-layers.js';
import type { LayerProvider } from '../contracts/index.js';
import type { BuiltLayer } from '../runtime/layer-factory.js';
import { layerResult } from '../runtime/layer-output.js';
import { runBuiltLayer } from './run-layer.js';
import { type Sample, skillOf } from './trial.js';

export const PLAIN_SKILL = '---\nname: greeter\ndescription: Greets the user.\n---\n\nSay hello.\n';

/** What every layer meets sooner or later. */
const USUAL_SAMPLES: readonly Sample[] = [
  PLAIN_SKILL,
  'No frontmatter.\r\n你好\r\n',
  { 'SKILL.md': PLAIN_SKILL, 'scripts/run.sh': 'echo hello\n', 'empty.txt': '', 'data.bin': Uint8Array.of(0, 255, 1) },
];

/** Builds the layer twice, as two threads would. */
export async function probeLayer(
  { id, network }: LayerProvider,
  build: () => Promise<{ value: BuiltLayer; used: string[] }>,
  samples: readonly Sample[],
): Promise<void> {
  const [{ value: built, used }, { value: twin }] = [await build(), await build()];
  if (built.revision !== twin.revision) throw new Error('its rules or its revision differ from one create to the next');

  for (const sample of [...samples, ...USUAL_SAMPLES]) {
    const run = await runBuiltLayer(id, built, sample);
    const { files, unread } = await skillOf(sample);
    const paths = new Set([...files.map(({ path }) => path), ...unread.map(({ file }) => file)]);
    const stray = run.findings.find(({ file }) => !paths.has(file));
    if (stray) throw new Error(`a finding of ${stray.rule_id} names ${stray.file}, which is not a file of the skill`);
    if (network) continue;
    if (used.some((name) => name !== 'cache.set')) throw new Error('it uses the network, and needs network: true');
    if (!isDeepStrictEqual(run.findings, (await runBuiltLayer(id, built, sample)).findings)) {
      throw new Error('the same skill gave other findings the second time, as when a /g pattern keeps its lastIndex');
    }
  }

  if (built.layer.rescan) {
    const { status, reason } = layerResult(id, built, await built.layer.rescan({ indicators: [], file_hashes: [] }));
    if (status === 'failed') throw new Error(`rescan ${reason}`);
  } else if (id === THREAT_INTEL) throw new Error('it needs a rescan function, which svc rescan calls');
}
