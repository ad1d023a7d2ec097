import type { Settings } from '../../config/schema.js';
import type { Controls } from '../../core/policy/controls.js';
import { enforce } from '../../core/policy/enforce.js';
import type { Policy } from '../../core/policy/policy.js';
import { hashAsReceived } from '../../core/skill/sent-skill.js';
import type { StoredScan } from '../../core/store/scans.js';
import type { Store } from '../../core/store/store.js';
import type { Standing, Terms } from '../../core/team/ruling.js';
import { controlsOf, joinedPolicy, keysFor, termsRevision, unruled } from '../../core/team/standing.js';
import { inject, injectable } from '../runtime/injection.js';
import { SETTINGS, STORE } from '../runtime/tokens.js';
import type { ControlSource, Judging } from './control-source.js';
import { STANDING_IN } from './enforce.js';

const saysNothing = ({ policy, rulings }: Standing) =>
  rulings.length === 0 && !policy.require_approval && !policy.rules?.length;

/** The team's policy and rulings. They are read for every scan, so a change holds at once in every process. */
@injectable()
export class ServerControls implements ControlSource {
  constructor(
    @inject(STORE) private readonly store: Store,
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(STANDING_IN, { isOptional: true }) private readonly isStandingIn?: boolean,
  ) {}

  /** Those of this process's own configuration files. */
  get configured(): Policy[] {
    return this.settings.policies?.map(({ policy }) => policy) ?? [];
  }

  async terms(configured = this.configured): Promise<Terms> {
    const { policy } = await this.store.policies.current();
    return { policy: joinedPolicy(policy, configured), fail_on: this.settings.scan.fail_on };
  }

  /** Changes whenever a decision may: with the policy, with a ruling, and each day, since rulings expire. */
  async revision(): Promise<string> {
    const today = new Date().toISOString().slice(0, 10);
    return [termsRevision(await this.terms()), await this.store.rulings.mark(), today].join(' ');
  }

  async standing(keys: readonly string[], configured?: Policy[]): Promise<Standing> {
    return { ...(await this.terms(configured)), rulings: await this.store.rulings.under([...new Set(keys)]) };
  }

  async controlsFor({ skill, scan, sent }: Judging): Promise<Controls[]> {
    const hashes = sent ? [] : [hashAsReceived(skill)];
    const standing = await this.standing(keysFor(scan, hashes), this.isStandingIn ? [] : undefined);
    return saysNothing(standing) ? [] : [controlsOf(standing, scan, hashes, Date.now())];
  }

  /** Decides a stored scan under today's policy and rulings. */
  async enforceAgain<Stored extends StoredScan>(stored: Stored): Promise<Stored> {
    const scan = unruled(stored);
    const { reasons, warnings = [] } = scan.decision;
    // A command that shares this database has held it against the same files already, under their own names.
    const isLocal = [...reasons, ...warnings].some(({ authority = 'server' }) => authority !== 'server');
    const isOwn = !isLocal && this.isStandingIn && !stored.sent && !reasons.some(({ authority }) => authority);
    const standing = await this.standing(keysFor(scan, []), isLocal || isOwn ? [] : undefined);
    // Without the files, no lock can say whether they are approved. So only the rules are held against them.
    const own = isOwn ? (this.settings.policies ?? []) : [];
    return enforce(scan, [
      controlsOf(standing, scan, [], Date.now()),
      ...own.map(({ authority, policy }) => ({ authority, policy: { ...policy, require_approval: false } })),
    ]);
  }
}
