import { hasSuppressions } from '../../../config/schema.js';
import { ignoredNotice } from '../../../config/system.js';
import { accept } from '../../../core/findings/accept.js';
import type { Scan } from '../../../core/findings/scan.js';
import type { Controls } from '../../../core/policy/controls.js';
import { decidedAt } from '../../../core/policy/decide.js';
import { DEFAULT_FAIL_ON, decisionFor, FAIL_ON, type FailOn, type Reason } from '../../../core/policy/decision.js';
import { howToAsk } from '../../../core/policy/enforce.js';
import type { ServerUse } from '../../../core/reports/text/coverage.js';
import { hashAsReceived } from '../../../core/skill/sent-skill.js';
import type { Skill } from '../../../core/skill/skill.js';
import type { Standing } from '../../../core/team/ruling.js';
import { controlsOf, keysFor } from '../../../core/team/standing.js';
import { Enforce } from '../enforce.js';
import { ScanSkill } from '../scan-skill.js';
import type { LocalSide } from './fallback.js';
import type { LocalCopy } from './local-copy.js';

/** Of a server that has never been reached. */
const UNKNOWN: Standing = { policy: {}, fail_on: DEFAULT_FAIL_ON, rulings: [] };
const DAMAGE: Controls = {
  authority: 'server',
  exclusive: true,
  damage: `The local copy of the team's policy is damaged. To mend it, run "svc scan --installed" with the server in reach.`,
};

const isServers = ({ authority }: Reason) => authority === 'server';

export interface DecidingSide extends LocalSide {
  /** `--fail-on` was given, which unlike a file or a variable holds for this run alone. */
  readonly levelIsChosen: boolean;
  notify(notice: string): void;
}

/** Gives a scan its last decision: under the server's policy and rulings, and whatever of this machine's may count. */
export class Decider {
  #hasNotified = false;

  constructor(
    private readonly local: DecidingSide,
    private readonly copy: LocalCopy,
    private readonly use: ServerUse,
  ) {}

  async answered(skill: Skill, answer: Scan, standing: Standing): Promise<Scan> {
    const scan = await this.#decide(skill, this.#withOwnChoices(skill, answer, standing), standing);
    // A newer server may block for a cause that this release cannot work out. Only this machine knows its own hash.
    const isSettled = scan.decision.reasons.some(isServers) || scan.content_hash !== skill.contentHash;
    const reasons = [...scan.decision.reasons, ...(isSettled ? [] : answer.decision.reasons.filter(isServers))];
    return { ...scan, decision: decisionFor(reasons, scan.decision.warnings) };
  }

  /** `isCopied` is false for a scan that was made with this machine's own rules, for want of a copy. */
  async underCopy(skill: Skill, scan: Scan, isCopied: boolean): Promise<Scan> {
    const standing = this.#copied(keysFor(scan, [hashAsReceived(skill)]));
    const isOwn = isCopied && standing !== undefined;
    return this.#decide(skill, isOwn ? this.#withOwnChoices(skill, scan, standing) : scan, standing);
  }

  /** Undefined when the copy is damaged, or cannot be read. */
  #copied(keys: readonly string[]): Standing | undefined {
    try {
      return this.copy.standing(keys) ?? (this.copy.wasDamaged ? undefined : UNKNOWN);
    } catch {
      return undefined;
    }
  }

  /** This machine's suppressions and level, as far as the server lets them count. */
  #withOwnChoices(skill: Skill, scan: Scan, { policy, fail_on }: Standing): Scan {
    const { settings, suppressionsFor, levelIsChosen } = this.local;
    const isFree = policy.allow_local_suppressions === true;
    // Under such a file, those that are left are the administrator's.
    const mayAccept = isFree || settings.system?.exclusive === true;
    const own = settings.scan.fail_on;
    const level: FailOn = isFree || levelIsChosen || FAIL_ON.indexOf(own) < FAIL_ON.indexOf(fail_on) ? own : fail_on;
    const ignored = [
      ...(!mayAccept && hasSuppressions(settings) ? ['local suppressions, baselines and severity overrides'] : []),
      ...(level !== own && own !== DEFAULT_FAIL_ON ? ['scan.fail_on'] : []),
    ];
    if (ignored.length > 0 && !this.#hasNotified) this.local.notify(ignoredNotice(this.use.address, ignored));
    this.#hasNotified = true;
    const subject = { contentHashes: [skill.contentHash, hashAsReceived(skill)], location: skill.placement?.location };
    return accept(decidedAt(level, scan), mayAccept ? suppressionsFor(skill.target, subject) : undefined);
  }

  async #decide(skill: Skill, scan: Scan, standing: Standing | undefined): Promise<Scan> {
    const { resolve } = this.local;
    const content_hash = hashAsReceived(skill);
    const controls = standing ? controlsOf(standing, scan, [content_hash], Date.now()) : DAMAGE;
    const reread = (other: Skill) => resolve(ScanSkill).examine(other, { useLlm: false, useUrls: false });
    const decided = await resolve(Enforce).run({ skill, scan, sent: false, reread }, [controls]);
    const { reasons, warnings } = decided.decision;
    // The other reasons say it themselves, and a ban leaves nothing to ask for.
    const ask = reasons.some(isServers) ? '' : ` ${howToAsk(controls, [controls])}`;
    const told = reasons.map((one) => (one.cause === 'verdict' ? { ...one, detail: one.detail + ask } : one));
    if (controls.exclusive) this.use.howToAsk = howToAsk(controls, [controls]);
    // What a user reads must be the hash that the server knows it by, or nobody could approve it.
    return { ...decided, content_hash, decision: decisionFor(told, warnings) };
  }
}
