import type { Settings } from '../../config/schema.js';
import { sha256Of } from '../../core/digest.js';
import { RULE_ENGINE, THREAT_INTEL } from '../../core/findings/standard-layers.js';
import { forAnySender, type WrittenSuppressions } from '../../core/findings/suppressions.js';
import type { Store } from '../../core/store/store.js';
import type { CopyPosition, CopyUpdate, Part, PartsUpdate, TeamLayer, TeamRules } from '../../core/team/copy.js';
import { termsRevision } from '../../core/team/standing.js';
import { VERSION } from '../../core/version.js';
import { codeRevision } from '../runtime/code-revision.js';
import { inject, Lifecycle, scoped } from '../runtime/injection.js';
import type { LayerSpec } from '../runtime/layer-factory.js';
import { builtInName } from '../runtime/loader.js';
import { PluginRegistry } from '../runtime/plugin-registry.js';
import { SETTINGS, STORE, WRITTEN_SUPPRESSIONS } from '../runtime/tokens.js';
import { ServerControls } from './server-controls.js';

const RECORDS_AN_ANSWER = 20_000;
/** Another machine may have an older release's rules, and may be unable to follow a skill's links. */
const PARTLY_COPIED = [RULE_ENGINE, THREAT_INTEL];

/** Gives other machines what they need to scan as this server does while they cannot reach it. */
@scoped(Lifecycle.ContainerScoped)
export class ServeCopy {
  #rules: Promise<TeamRules> | undefined;
  #digests: { readonly revision: string; readonly byName: Promise<Map<string, string>> } | undefined;

  constructor(
    @inject(STORE) private readonly store: Store,
    @inject(PluginRegistry) private readonly registry: PluginRegistry,
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(WRITTEN_SUPPRESSIONS) private readonly written: WrittenSuppressions,
    @inject(ServerControls) private readonly controls: ServerControls,
  ) {}

  rules(): Promise<TeamRules> {
    this.#rules ??= this.readRules();
    return this.#rules;
  }

  async update(position: CopyPosition): Promise<CopyUpdate> {
    const rules = await this.rules();
    const current = position.rules === rules.revision;
    const recalled = rules.layers.flatMap(({ id, recipe }) => (recipe && !PARTLY_COPIED.includes(id) ? [] : id));
    const vouching = rules.layers.flatMap(({ id, plugin }) => (plugin ? id : []));
    const judged = await this.store.judgements.after(current ? position.judged_until : 0, recalled, vouching);
    const terms = await this.controls.terms();
    const rulings = await this.store.rulings.after(position.ruled_until);
    return {
      ...judged,
      ...(!current && { rules }),
      ...(position.terms !== termsRevision(terms) && { terms }),
      rulings,
      more: judged.more || rulings.more,
    };
  }

  /** `held` has the digest of each part that the copy holds, by its name. */
  async parts(held: Readonly<Record<string, string>>): Promise<PartsUpdate> {
    // Read first: a write meanwhile then leaves the copy marked as older, never as newer.
    const intelligence = await this.store.intelligence.revision();
    const digests = await this.digestsAt(intelligence.id);
    const due = [...digests].filter(([name, digest]) => held[name] !== digest);
    const parts: Part[] = [];
    let count = 0;
    for (const [name, digest] of due) {
      if (count >= RECORDS_AN_ANSWER) break;
      const records = await this.store.intelligenceParts.records(name);
      parts.push({ name, digest, records });
      count += records.length;
    }
    const gone = Object.keys(held).filter((name) => !digests.has(name));
    return { intelligence, parts, gone, more: parts.length < due.length };
  }

  /** Worked out once for each revision, however many machines ask. */
  private digestsAt(revision: string): Promise<Map<string, string>> {
    if (this.#digests?.revision !== revision) {
      const byName = this.store.intelligenceParts.digests();
      this.#digests = { revision, byName };
      byName.catch(() => {
        this.#digests = undefined;
      });
    }
    return this.#digests.byName;
  }

  private async readRules(): Promise<TeamRules> {
    const running = this.registry.layers.filter(({ network }) => !(network && this.settings.scan.offline));
    const layers = await Promise.all(running.map((spec) => this.describe(spec)));
    const rules = { version: VERSION, layers, decisions: forAnySender(this.written) };
    return { ...rules, revision: sha256Of(JSON.stringify(rules)).slice(0, 16) };
  }

  /** The options of a plugin or of a network layer may hold a key, so they stay here. */
  private async describe(spec: LayerSpec): Promise<TeamLayer> {
    const { id, order, network, module, options } = spec;
    if (builtInName(module) === undefined) {
      return { id, order, network, plugin: { revision: await this.registry.revisionOf(spec).catch(() => null) } };
    }
    return { id, order, network, code: codeRevision([spec]), ...(!network && { recipe: { module, options } }) };
  }
}
