import { sha256Of } from '../../core/digest.js';
import { accept, reopen, reportedSeverity, withoutOverride } from '../../core/findings/accept.js';
import { rankFindings } from '../../core/findings/complete.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Scan, Unread } from '../../core/findings/scan.js';
import { weightOf } from '../../core/findings/score.js';
import { RULE_ENGINE, THREAT_INTEL } from '../../core/findings/standard-layers.js';
import type { Subject, SuppressionsFor } from '../../core/findings/suppressions.js';
import { SEED } from '../../core/intel/seed.js';
import { judged } from '../../core/policy/decide.js';
import type { StoredScan } from '../../core/store/scans.js';
import type { Store } from '../../core/store/store.js';
import { unruled } from '../../core/team/standing.js';
import { inject, injectable } from '../runtime/injection.js';
import type { LayerSpec } from '../runtime/layer-factory.js';
import { ThreadRunner } from '../runtime/layer-runner.js';
import { PluginRegistry } from '../runtime/plugin-registry.js';
import { STORE, SUPPRESSIONS } from '../runtime/tokens.js';
import { MaskedIndicators, withFingerprintKept } from './rescan-masked.js';
import { ServerControls } from './server-controls.js';

/** Shaped as a UUID, and the same in every process, so that of two rescans at once only one can store its result. */
function successorId(scanId: string): string {
  const digest = sha256Of(scanId);
  return digest.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

const placeOf = ({ id, file }: Finding) => `${id} ${file}`;

/**
 * Today's configuration decides afresh. What a baseline accepted stays accepted: it was named for that scan, and
 * the skill is no longer at hand.
 */
function undecided(stored: StoredScan): StoredScan {
  const scan = reopen(unruled(stored), 'configuration');
  const [rules = ''] = scan.revisions.rules.split('+');
  return { ...scan, findings: scan.findings.map(withoutOverride), revisions: { ...scan.revisions, rules } };
}

/** A skill that a caller sent is no more believed now than it was then. */
function subjectOf({ content_hash, placement, sent, coverage, file_hashes }: StoredScan): Subject {
  const read = file_hashes.slice(0, coverage.files);
  const isRead = ({ file, sha256 }: Unread) => read.some((one) => one.file === file && one.sha256 === sha256);
  const claimed = sent === 'reading' ? coverage.unread.flatMap((one) => (isRead(one) ? [] : (one.sha256 ?? []))) : [];
  return { contentHashes: [content_hash], location: placement?.location, sent, claimed };
}

const sameAs = (finding: Finding) => (other: Finding) =>
  placeOf(other) === placeOf(finding) &&
  other.fingerprint === finding.fingerprint &&
  reportedSeverity(other) === finding.severity &&
  other.confidence >= finding.confidence;

/** Gives a stored scan as it would be today. It is not stored. */
export type Again = (scan: StoredScan) => Promise<StoredScan>;

/** Holds a stored scan to today's indicators, policy and rulings, without its text. */
@injectable()
export class Rematch {
  constructor(
    @inject(STORE) private readonly store: Store,
    @inject(PluginRegistry) private readonly registry: PluginRegistry,
    @inject(ThreadRunner) private readonly runner: ThreadRunner,
    @inject(SUPPRESSIONS) private readonly suppressionsFor: SuppressionsFor,
    @inject(ServerControls) private readonly controls: ServerControls,
  ) {}

  /** For one pass over many scans. With the plugin switched off, only the decision is made again. */
  async begin(): Promise<Again> {
    const layer = this.registry.layers.find(({ id }) => id === THREAT_INTEL);
    const intelligence = (await this.store.intelligence.revision()).id;
    const masked = new MaskedIndicators(this.store);
    return async (before) => {
      const scan = undecided(before);
      const matched = layer
        ? await this.rescanned(scan, await masked.restored(before.indicators), layer, intelligence)
        : judged(scan);
      const accepted = accept(matched, this.suppressionsFor(before.target, subjectOf(before)));
      return this.controls.enforceAgain({ ...accepted, scan_id: successorId(before.scan_id), created_at: Date.now() });
    };
  }

  private async rescanned(
    scan: StoredScan,
    indicators: Scan['indicators'],
    layer: LayerSpec,
    intelligence: string,
  ): Promise<StoredScan> {
    const started = Date.now();
    const result = await this.runner.rescan(layer, { indicators, file_hashes: scan.file_hashes, acts: scan.acts });
    if (result.status !== 'ran') throw new Error(`The ${THREAT_INTEL} layer could not rescan: ${result.reason}`);

    const findings: Finding[] = result.findings
      .map((finding) => withFingerprintKept(finding, scan))
      .filter((finding) => !scan.suppressed?.some(sameAs(finding)))
      .map((finding) => ({ ...finding, payload_hash: scan.findings.find(sameAs(finding))?.payload_hash }));
    const remade = new Set(findings.map(placeOf));
    for (const finding of scan.findings) {
      if (!remade.has(placeOf(finding)) && (await this.stands(finding, scan))) findings.push(finding);
    }
    const reason = `matched again from the indicators and hashes of scan ${scan.scan_id}`;
    const layers = scan.coverage.layers.map((one) =>
      one.id === THREAT_INTEL && one.status !== 'failed' ? { id: THREAT_INTEL, status: result.status, reason } : one,
    );
    return judged({
      ...scan,
      findings: rankFindings(findings),
      revisions: { ...scan.revisions, intelligence },
      coverage: { ...scan.coverage, layers },
      duration_ms: Date.now() - started,
    });
  }

  /**
   * Not every finding can be made again: some need the text, or a file's MD5. So one goes only when the intelligence
   * behind it has been retired.
   */
  private async stands(finding: Finding, scan: Scan): Promise<boolean> {
    const { detector_layer, metadata } = finding;
    if (detector_layer === RULE_ENGINE) return this.builtInStands(finding);
    if (detector_layer !== THREAT_INTEL) return true;
    const { indicator, signature_id, publisher, also_matched } = metadata;
    if (typeof publisher === 'string') {
      return (await this.store.intelligence.publishers([publisher])).some((one) => one.is_known_threat_actor);
    }
    if (signature_id === undefined) return true;
    const signature = await this.store.signatures.get(signature_id);
    // Other text signatures on its line have no finding but this one.
    if (indicator === undefined) return signature?.enabled === true || also_matched !== undefined;
    if (!signature?.enabled) return false;
    // A long or secret value is shortened or masked in a finding.
    return signature.pattern_value === indicator || Date.parse(signature.updated_at) < scan.created_at;
  }

  /** Where the signature was only lowered, the finding that `threat_intel` has just made stands for it. */
  private async builtInStands(finding: Finding): Promise<boolean> {
    const { indicator, signature_id } = finding.metadata;
    const seeded = SEED.signatures.find(({ id, pattern_value }) => id === signature_id || pattern_value === indicator);
    if (!seeded) return true;
    const signature = await this.store.signatures.get(seeded.id);
    if (!signature?.enabled || signature.pattern_value !== seeded.pattern_value) return false;
    return weightOf(signature) >= Math.min(weightOf(seeded), weightOf(finding));
  }
}
