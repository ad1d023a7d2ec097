import { type Settings, skillLimits } from '../../../config/schema.js';
import { sha256Of } from '../../../core/digest.js';
import { maskedLabels } from '../../../core/findings/masked-scan.js';
import { claimOf, identityOf } from '../../../core/fleet/claim.js';
import { isNews } from '../../../core/fleet/news.js';
import type { Push } from '../../../core/fleet/records.js';
import { InputError } from '../../../core/input-error.js';
import { receivedSkill, type SentSkill } from '../../../core/skill/sent-skill.js';
import type { Skill } from '../../../core/skill/skill.js';
import type { Store } from '../../../core/store/store.js';
import { maskedTarget } from '../../../core/text/evidence.js';
import { inject, Lifecycle, scoped } from '../../runtime/injection.js';
import { SETTINGS, STORE } from '../../runtime/tokens.js';
import { Metrics } from '../metrics.js';
import { RecordScans } from '../record-scans.js';
import { ScanSkill } from '../scan-skill.js';
import { ServeCopy } from '../serve-copy.js';
import { SubmitScans } from '../submit-scans.js';
import { RescanFleet } from './rescan-fleet.js';

export interface PushAnswer {
  /** Those that a partial push has kept are among them. */
  readonly component_count: number;
  /** The positions of the components whose content is wanted. */
  readonly wanted: readonly number[];
}

/** One for each skill: null, or why it has no scan. */
export interface ContentsAnswer {
  readonly faults: readonly (string | null)[];
}

/** The sender chooses no layer, as the scan stands for every machine. No link of a whole company's is fetched unasked. */
const OPTIONS = { offline: true, sent: 'reading' } as const;

/** Takes what machines report, and scans each content that is new to the fleet. */
@scoped(Lifecycle.ContainerScoped)
export class TakePush {
  #basis: { readonly revision: string; readonly digest: string } | undefined;

  constructor(
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(STORE) private readonly store: Store,
    @inject(ScanSkill) private readonly scanSkill: ScanSkill,
    @inject(SubmitScans) private readonly submitScans: SubmitScans,
    @inject(RecordScans) private readonly record: RecordScans,
    @inject(RescanFleet) private readonly rescan: RescanFleet,
    @inject(ServeCopy) private readonly copy: ServeCopy,
    @inject(Metrics) private readonly metrics: Metrics,
  ) {}

  async state(push: Push, keyId: string | null): Promise<PushAnswer> {
    const components = push.components.map((one) => ({ ...one, target: maskedTarget(one.target) }));
    const masked = { ...push, components, labels: push.labels && maskedLabels(push.labels) };
    const { unscanned, count } = await this.store.machines.push(masked, keyId, await this.basis());
    // Content that lies in two places is asked for once.
    const wanted = components.flatMap((one, index) => (unscanned.delete(identityOf(one)) ? index : []));
    return { component_count: count, wanted };
  }

  /** One that is refused stops no other. */
  contents(sent: readonly SentSkill[], keyId: string | null): Promise<ContentsAnswer> {
    return this.submitScans.queued(sent.length, async (hold) => {
      const loaded: (Skill | string)[] = [];
      for (const one of sent) {
        const skill = await receivedSkill(one, skillLimits(this.settings)).catch((error: unknown) => {
          if (error instanceof InputError) return error.message;
          throw error;
        });
        loaded.push(typeof skill === 'string' ? skill : hold(skill));
      }
      const faults = loaded.map((skill, index) =>
        typeof skill === 'string' ? skill : this.scan(skill, sent[index] as SentSkill, keyId),
      );
      return { faults: await Promise.all(faults) };
    });
  }

  private async scan(skill: Skill, sent: SentSkill, key_id: string | null): Promise<string | null> {
    const { fleetResults, scans } = this.store;
    const standing = await fleetResults.standing(identityOf(claimOf(sent, skill.name)));
    if (!standing) return `${skill.target}: it is in no machine's last push`;
    // Both are read first: a change during the scan then leaves it marked as older, never as newer.
    const [current, matched] = [await this.basis(), await this.rescan.revision()];
    if (standing.basis === current) return null;
    const scanned = await scans.expecting(this.scanSkill.run(skill, OPTIONS));
    const scan = { ...scanned, sent: OPTIONS.sent, key_id, labels: {} };
    const failed = scan.coverage.layers.find(({ status }) => status === 'failed');
    const before = standing.scan_id === null ? undefined : await scans.get(standing.scan_id);
    // A failed layer takes back nothing that is known, and is tried again at the next push.
    const basis = failed ? null : current;
    if (!before || (!failed && isNews(before, scan))) {
      if (await this.record.inFleet(scan, { ...standing, basis, matched })) this.metrics.scanned(scan);
    } else if (!failed) await fleetResults.confirm([before.scan_id], { basis, matched });
    return failed ? `${skill.target}: the layer ${failed.id} failed` : null;
  }

  /** What only a scan of the text can apply: rules, text signatures and publishers. The server keeps no text. */
  private async basis(): Promise<string> {
    const { intelligence, intelligenceParts } = this.store;
    const revision = (await intelligence.revision()).id;
    if (this.#basis?.revision !== revision) {
      const { layers, decisions } = await this.copy.rules();
      const all = [layers, decisions, await intelligence.patterns(), await intelligenceParts.publishers()];
      this.#basis = { revision, digest: sha256Of(JSON.stringify(all)).slice(0, 16) };
    }
    return this.#basis.digest;
  }
}
