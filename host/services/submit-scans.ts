import { type Settings, skillLimits } from '../../config/schema.js';
import type { Scan } from '../../core/findings/scan.js';
import type { Sent } from '../../core/findings/suppressions.js';
import { InputError } from '../../core/input-error.js';
import type { FailOn } from '../../core/policy/decision.js';
import { type SkillText, skillFromText } from '../../core/skill/from-text.js';
import { receivedSkill, type SentSkill } from '../../core/skill/sent-skill.js';
import type { Skill } from '../../core/skill/skill.js';
import type { ScanJob } from '../../core/store/queue/scan-jobs.js';
import type { Store } from '../../core/store/store.js';
import { keysFor } from '../../core/team/standing.js';
import { inject, Lifecycle, scoped } from '../runtime/injection.js';
import { Pipeline } from '../runtime/pipeline.js';
import { SETTINGS, STORE } from '../runtime/tokens.js';
import { Metrics } from './metrics.js';
import { Overloaded } from './overloaded.js';
import { queueOf } from './queue/require-queue.js';
import { RecordScans } from './record-scans.js';
import { type ScanOptions, ScanSkill } from './scan-skill.js';
import { Turns } from './turns.js';
import { UnpackedSkills } from './unpacked-skills.js';

export const MAX_SKILLS_A_REQUEST = 100;

export interface Choices {
  readonly layers?: readonly string[];
  readonly use_llm: boolean;
  readonly use_urls: boolean;
  readonly offline?: boolean;
  readonly fail_on?: FailOn;
  readonly labels?: Readonly<Record<string, string>>;
  readonly installed?: boolean;
}

interface Answers {
  readonly scans: readonly Scan[];
  /** Of the rulings that the sender needs, who alone knows whether its own hashes are true. */
  readonly keys: readonly string[];
}

export interface Submission {
  readonly choices: Choices;
  /** What comes before a field's name in an error, such as `skills[3].` */
  readonly prefix?: string;
  /** `content` unless given. */
  readonly sent?: Sent;
  load(): Promise<Skill>;
  /** Has the last word on the scan before it is stored. */
  amend?(scan: Scan): Scan;
}

/** Scans what callers send. The skills of one request are all stored, or none is. */
@scoped(Lifecycle.ContainerScoped)
export class SubmitScans {
  /** What an archive comes to is known only once it is unpacked, so one is unpacked at a time. */
  readonly unpacking = new Turns();
  #queued = 0;
  readonly #unpacked: UnpackedSkills;

  constructor(
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(Pipeline) private readonly pipeline: Pipeline,
    @inject(ScanSkill) private readonly scanSkill: ScanSkill,
    @inject(RecordScans) private readonly recordScans: RecordScans,
    @inject(Metrics) private readonly metrics: Metrics,
    @inject(STORE) private readonly store: Store,
  ) {
    this.#unpacked = new UnpackedSkills(settings);
  }

  async one(request: SkillText & Choices, keyId: string | null): Promise<Scan> {
    const [scan] = await this.submit([this.ofText(request, 'content')] as const, keyId);
    return scan;
  }

  /** Refuses what `one` would, and leaves the scan to a worker. */
  async job(request: SkillText & Choices, key_id: string | null): Promise<ScanJob> {
    const queue = queueOf(this.store);
    const submission = this.ofText(request, 'content');
    const options = this.optionsOf(submission);
    return this.queued(1, async (hold) => {
      const skill = hold(await submission.load());
      await queue.install();
      const added = await this.pipeline.addedLayers(options);
      return queue.scanJobs.add({ skill, options, added, origin: { key_id, labels: request.labels ?? {} } });
    });
  }

  batch(requests: readonly (SkillText & Choices)[], keyId: string | null): Promise<readonly Scan[]> {
    return this.submit(
      requests.map((request, index) => this.ofText(request, 'content', `skills[${index}].`)),
      keyId,
    );
  }

  /** A request with no skills only tries a key, so a full queue does not turn it away. */
  async skills(sent: readonly SentSkill[], choices: Choices, keyId: string | null): Promise<Answers> {
    if (sent.length === 0) return { scans: [], keys: [] };
    const limits = skillLimits(this.settings);
    const scans = await this.submit(
      sent.map((skill): Submission => ({ choices, sent: 'reading', load: () => receivedSkill(skill, limits) })),
      keyId,
    );
    const claimed = (index: number) => sent[index]?.content_hash ?? '';
    // The sender pairs answers with skills by its own hash. What is stored has the server's.
    return {
      scans: scans.map((scan, index) => ({ ...scan, content_hash: claimed(index) })),
      keys: scans.flatMap((scan, index) => keysFor(scan, [claimed(index)])),
    };
  }

  /** One skill with its files, for a caller that quotes them. */
  async whole(sent: SentSkill, choices: Choices, keyId: string | null): Promise<{ skill: Skill; scan: Scan }> {
    const skill = await receivedSkill(sent, skillLimits(this.settings));
    const [scan] = await this.submit([{ choices, sent: 'reading', load: async () => skill }] as const, keyId);
    return { skill, scan };
  }

  versions(
    request: Choices & Record<'file_name' | 'old_content' | 'new_content', string> & { old_file_name?: string },
    keyId: string | null,
  ): Promise<readonly [Scan, Scan]> {
    const version = (field: 'old_content' | 'new_content', file_name = request.file_name) =>
      this.ofText({ ...request, file_name, files: [], content: request[field] }, field);
    return this.submit([version('old_content', request.old_file_name), version('new_content')] as const, keyId);
  }

  ofText(request: SkillText & Choices, field: string, prefix = ''): Submission {
    const load = () => skillFromText(request, skillLimits(this.settings), prefix + field);
    return { choices: request, prefix, load: request.files?.length ? () => this.unpacking.take(load) : load };
  }

  private optionsOf({ choices, prefix = '', sent = 'content' }: Submission): ScanOptions {
    const { layers, use_llm, use_urls, offline } = choices;
    // Settled here, since a worker may have another.
    const failOn = choices.fail_on ?? this.settings.scan.fail_on;
    const options = { layers, useLlm: use_llm, useUrls: use_urls, offline: offline === true, sent, failOn };
    try {
      this.pipeline.plan(options);
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.fault, `${prefix}layers: ${error.message}`) : error;
    }
    return options;
  }

  submit<All extends readonly Submission[]>(submissions: All, key_id: string | null) {
    return this.queued(submissions.length, async (hold) => {
      const ready = [];
      for (const submission of submissions) {
        ready.push({
          options: this.optionsOf(submission),
          skill: hold(await submission.load()),
          submission,
        });
      }
      const scanning = Promise.all(
        ready.map(async ({ skill, options, submission: { choices, amend } }) => ({
          ...(await this.scanSkill.run(skill, options).then(amend)),
          sent: options.sent,
          key_id,
          labels: choices.labels ?? {},
          inventory: choices.installed ? ('machine' as const) : undefined,
        })),
      );
      const scans = await this.store.scans.expecting(scanning);
      await this.recordScans.run(scans);
      for (const scan of scans) this.metrics.scanned(scan);
      return scans as { readonly [Index in keyof All]: Scan };
    });
  }

  /** An idle server takes a request of any size, or a batch larger than the queue could never be served. */
  async queued<Value>(count: number, work: (hold: (skill: Skill) => Skill) => Promise<Value>): Promise<Value> {
    if (this.#queued > 0 && this.#queued + count > this.settings.api.queue_size) {
      throw new Overloaded('Too many scans are waiting. Try again shortly');
    }
    this.#queued += count;
    this.metrics.queued.inc(count);
    try {
      return await this.#unpacked.holding(work);
    } finally {
      this.#queued -= count;
      this.metrics.queued.dec(count);
    }
  }
}
