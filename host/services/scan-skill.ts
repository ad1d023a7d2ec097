import { randomUUID } from 'node:crypto';
import type { Settings } from '../../config/schema.js';
import { capabilitiesOf } from '../../core/acts/capabilities.js';
import { sha256Of } from '../../core/digest.js';
import { accept } from '../../core/findings/accept.js';
import { maskedScan } from '../../core/findings/masked-scan.js';
import { type Coverage, isComplete, type Scan, type Unread } from '../../core/findings/scan.js';
import type { LayerSelection } from '../../core/findings/standard-layers.js';
import type { Subject, SuppressionsFor } from '../../core/findings/suppressions.js';
import { hashOfFile } from '../../core/findings/unread.js';
import type { Intelligence } from '../../core/intel/intelligence.js';
import { judged } from '../../core/policy/decide.js';
import type { FailOn } from '../../core/policy/decision.js';
import { placementWithPackage } from '../../core/setup/started-package.js';
import { mainPath, type Skill } from '../../core/skill/skill.js';
import { readingOf } from '../../core/team/reading.js';
import { codeRevision } from '../runtime/code-revision.js';
import { inject, injectable } from '../runtime/injection.js';
import type { PlannedLayer } from '../runtime/layer-plan.js';
import { type LayerResult, mergeDetections } from '../runtime/layer-result.js';
import { Pipeline } from '../runtime/pipeline.js';
import { INTELLIGENCE, SETTINGS, SUPPRESSIONS } from '../runtime/tokens.js';
import { Enforce } from './enforce.js';

export interface ScanOptions extends LayerSelection, Pick<Subject, 'sent'> {
  /** That of the settings, unless given. */
  readonly failOn?: FailOn;
  /** For whoever stores the scan. */
  readonly labels?: Readonly<Record<string, string>>;
  /** It is in use on this machine, which is not for everybody who reads scans to know. */
  readonly installed?: boolean;
}

function subjectOf({ contentHash, placement, unread, archives }: Skill, { sent }: ScanOptions): Subject {
  const claimed = sent === 'reading' ? [...unread, ...archives].flatMap(({ sha256 }) => sha256 ?? []) : [];
  return { contentHashes: [contentHash], location: placement?.location, sent, claimed };
}

function coverageOf(skill: Skill, results: readonly LayerResult[]): Coverage {
  const unexamined = results.flatMap(({ unread }) => unread);
  const asGap = ({ file, reason }: Unread) => ({ file, reason, sha256: hashOfFile(skill, file) ?? null });
  const covered = {
    files: skill.files.length,
    unread: [
      ...skill.unread.map(({ file, reason, gap }) => (gap ? asGap({ file, reason }) : { file, reason })),
      ...unexamined.map(asGap),
    ],
    layers: results.map(({ id, status, reason }) => ({ id, status, reason })),
  };
  return { complete: isComplete(covered), ...covered };
}

/** Of the layers that answered. */
function rulesRevision(results: readonly LayerResult[], plan: readonly PlannedLayer[]): string {
  const answered = results.filter(({ revision }) => revision !== null).map(({ id, revision }) => [id, revision]);
  const specs = plan.flatMap((one) => ('spec' in one && answered.some(([id]) => id === one.id) ? one.spec : []));
  return sha256Of(JSON.stringify([codeRevision(specs), answered])).slice(0, 16);
}

/** Runs the layers on one skill, and turns what they found into a scan that is scored and decided. */
@injectable()
export class ScanSkill {
  constructor(
    @inject(Pipeline) private readonly pipeline: Pipeline,
    @inject(INTELLIGENCE) private readonly intelligence: Intelligence,
    @inject(SUPPRESSIONS) private readonly suppressionsFor: SuppressionsFor,
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(Enforce) private readonly enforce: Enforce,
  ) {}

  async run(skill: Skill, options: ScanOptions = {}): Promise<Scan> {
    const scan = await this.examine(skill, options);
    const reread = (other: Skill) => this.examine(other, { ...options, useLlm: false, useUrls: false });
    return this.enforce.run({ skill, scan, sent: options.sent !== undefined, reread });
  }

  /** The scan before policy and approvals have their say. */
  async examine(skill: Skill, options: ScanOptions): Promise<Scan> {
    const createdAt = Date.now();
    const started = process.uptime();
    // Read first: a write during the scan then leaves the verdict marked as older, never as newer.
    const intelligence = await this.intelligence.revision();
    const suppressions = this.suppressionsFor(skill.target, subjectOf(skill, options));
    const results = await this.pipeline.run(skill, options, intelligence, suppressions);

    const { findings, indicators, acts } = mergeDetections(results);
    const coverage = coverageOf(skill, results);
    const scan: Scan = judged({
      scan_id: randomUUID(),
      target: skill.target,
      kind: skill.kind,
      ...(skill.placement && { placement: placementWithPackage(skill, acts) }),
      status: 'completed' as const,
      fail_on: options.failOn ?? this.settings.scan.fail_on,
      findings,
      skill_name: skill.name,
      skill_author: skill.author,
      content_hash: skill.contentHash,
      revisions: { rules: rulesRevision(results, this.pipeline.plan(options)), intelligence: intelligence.id },
      reading: readingOf(skill),
      layer_revisions: Object.fromEntries(results.flatMap(({ id, revision }) => (revision ? [[id, revision]] : []))),
      acts,
      capabilities: capabilitiesOf(acts),
      coverage,
      indicators,
      file_hashes: [
        ...skill.files.map(({ path, sha256 }) => ({ file: path, sha256 })),
        ...skill.archives.map(({ sha256 }) => ({ file: mainPath(skill), sha256 })),
      ],
      created_at: createdAt,
      duration_ms: Math.round((process.uptime() - started) * 1000),
    });
    return maskedScan(accept(scan, suppressions));
  }
}
