import type { Settings } from '../../../config/schema.js';
import { sha256Of } from '../../../core/digest.js';
import type { Skill } from '../../contracts/index.js';
import type { LayerSpec } from '../layer-factory.js';
import { type LayerResult, mergeDetections } from '../layer-result.js';
import type { LayerRunner, Stage } from '../layer-runner.js';
import { builtInName } from '../loader.js';
import { OWN_CODE } from '../own-code.js';
import type { SealedFolder } from './sealed-folder.js';

/** All of a skill that a built-in layer goes by. Where it lies is no part of that, and the hashes stand for the rest. */
function contentOf({ target: _target, placement, frontmatter, files, ...rest }: Skill) {
  return [rest, placement?.scope, frontmatter.status, files.map(({ bytes: _bytes, ...file }) => file)];
}

/** Nothing tells when a stranger's layer would answer otherwise, and those after it see what it found. */
function leadingBuiltIns(layers: readonly LayerSpec[]): readonly LayerSpec[] {
  const stranger = layers.findIndex(({ module }) => builtInName(module) === undefined);
  return stranger === -1 ? layers : layers.slice(0, stranger);
}

/** Remembers what the built-in offline layers report. None of them looks at findings, so suppressions change nothing here. */
export class CachedRunner implements LayerRunner {
  readonly #standing: string;

  constructor(
    private readonly runner: LayerRunner,
    private readonly folder: SealedFolder,
    { db, system }: Settings,
    /** A worker's stack is deeper than this thread's, so a worker may read what was left unread here. */
    private readonly inProcess = false,
  ) {
    // Node brings the tables of Unicode and the parser of addresses.
    const standing = [OWN_CODE, process.version, db.path, db.url, system];
    this.#standing = sha256Of(JSON.stringify(standing));
  }

  async run(stage: Stage): Promise<LayerResult[]> {
    const { skill, layers, earlier, revision } = stage;
    const own = leadingBuiltIns(layers);
    if (own.length === 0 || revision === undefined) return this.runner.run(stage);
    const key = [this.#standing, own, revision.source, revision.id, contentOf(skill), earlier];
    const entry = this.folder.entry(JSON.stringify(key));

    const stored = entry.read();
    if (stored === undefined) {
      const results = await this.runner.run(stage);
      const kept = results.slice(0, own.length);
      const isFinal = ({ status, unread }: LayerResult) =>
        status !== 'failed' && !(this.inProcess && unread.length > 0);
      if (kept.every(isFinal)) entry.write(JSON.stringify(kept));
      return results;
    }
    const known: LayerResult[] = JSON.parse(stored);
    if (own.length === layers.length) return known;
    const rest = { ...stage, layers: layers.slice(own.length), earlier: mergeDetections([earlier, ...known]) };
    return [...known, ...(await this.runner.run(rest))];
  }
}
