import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import type { LockRequest } from '../../../config/lock/find.js';
import type { OpenLock } from '../../../config/lock/read.js';
import type { Settings } from '../../../config/schema.js';
import type { Scan } from '../../../core/findings/scan.js';
import { InputError } from '../../../core/input-error.js';
import { liesWithin } from '../../../core/paths.js';
import { isAddress } from '../../../core/remote/address.js';
import { counted } from '../../../core/reports/text/wording.js';
import type { Discovery } from '../../../core/skill/discover.js';
import { maskedTarget, printable } from '../../../core/text/evidence.js';
import type { Host } from '../../runtime/host.js';
import type { Approval, Approvals } from '../../services/lock/approvals.js';
import type { Scanner } from '../../services/scanner.js';
import { discoverAddresses } from '../addresses.js';
import { EXIT } from '../exit-status.js';
import { registryUrlFlag } from '../flags.js';
import { checkWritable, Output } from '../output.js';
import { warn } from '../warn.js';
import { LockingCommand } from './locking-command.js';

function objectionTo({ verdict, coverage }: Scan): { why: string; code: number } | undefined {
  if (verdict === 'MALICIOUS') return { why: 'it is MALICIOUS', code: EXIT.rejected };
  return coverage.complete ? undefined : { why: 'its scan is incomplete', code: EXIT.incomplete };
}

export class ApproveCommand extends LockingCommand {
  static override paths = [['approve']];
  static override usage = Command.Usage({
    description: 'Show what a component does, and record it as approved',
    details: `
      The approval goes into your own lock, or the one that \`--lock\` names. It accepts the findings that are shown. From then on the component is blocked when it gains a power, until it is approved again. On a terminal it asks first. The scan is offline unless you give \`--online\`.

      Exit status:

      - 0: everything is approved
      - 1: something is MALICIOUS and was left out, or you declined
      - 2: wrong usage, a damaged lock or nothing to approve
      - 3: something was not scanned in full, and was left out
    `,
    examples: [
      ['Approve all that your agents load', '$0 approve --installed'],
      [
        "Approve a repository's skill for all who work there",
        '$0 approve skills/pdf --lock svc-lock.json --reason "Reviewed"',
      ],
      ['Ask your team to review all that is blocked', '$0 approve --request --reason "WHY"'],
      ['Take an approval back', '$0 approve --revoke ~/.claude/skills/pdf'],
    ],
  });

  override lock = Option.String('--lock', { description: 'Write to this lock, not your own' });
  reason = Option.String('--reason', { description: 'Why it is approved' });
  exempt = Option.Boolean('--exempt', false, { description: "Also excuse this very content from the policy's rules" });
  force = Option.Boolean('--force', false, { description: 'Approve even what is MALICIOUS or incompletely scanned' });
  request = Option.Boolean('--request', false, { description: "Ask the team's server for a review instead" });
  revoke = Option.Boolean('--revoke', false, { description: 'Remove what the lock holds for these paths' });
  registry = Option.String('--registry', {
    description: 'Take the paths for skills of this registry, such as clawhub',
  });
  registryUrl = registryUrlFlag();

  protected override lockRequest(): LockRequest {
    return { named: this.lock, creating: true };
  }

  protected async run(): Promise<number> {
    this.checkFlags();
    // Whoever is blocked is told just this much, since the hook may name no path.
    this.installed ||= this.request && this.targets.length === 0;
    if (this.targets.length === 0 && (this.revoke || !this.installed)) {
      throw new InputError(
        'invalid',
        `name a path${this.revoke ? '' : ' or give --installed'}. See "svc approve --help".`,
      );
    }
    const paths = this.registry === undefined ? this.targets.filter((target) => !isAddress(target)) : [];
    const output = new Output(this.outputFile, paths);
    const settings = await this.scanSettings(paths, { registry: { id: this.registry, url: this.registryUrl } });
    if (this.request) return this.requested(paths, settings, output);
    const lock = await this.openLock(settings);
    const approvals = new (await import('../../services/lock/approvals.js')).Approvals(lock);
    if (this.revoke) return this.revoked(approvals, lock, output);

    const local = await (this.installed ? this.discoverInstalled(settings) : this.componentsAt(paths, settings));
    for (const error of local.errors) warn(error);
    return this.withScanHost(settings, { inProcess: local.sources.length <= 1 }, async (host, scanner) => {
      const { merged } = await import('../../../core/skill/discovery.js');
      const found = merged([local, await this.remote(host)]);
      if (found.sources.length === 0) return EXIT.unusable;
      const { drafts, code } = await this.review(found, approvals, { scanner, settings, output });
      if (drafts.length === 0) return code;
      const what = `${counted(drafts.length, 'component')} in ${printable(lock.place.file)}`;
      if (!(await this.consents(`Approve ${what}?`))) return EXIT.rejected;
      await approvals.record(drafts);
      await output.write(`Approved ${what}.\n`);
      await this.adviseOn(lock);
      return code;
    });
  }

  private async requested(paths: readonly string[], settings: Settings, output: Output): Promise<number> {
    if (this.revoke || this.exempt || this.force || this.lock !== undefined) {
      throw new InputError('invalid', '--request takes no --revoke, --exempt, --force or --lock');
    }
    if (this.noServer || !settings.server.url) {
      throw new InputError('invalid', "--request asks a team's server: set server.url");
    }
    const { requestReviews } = await import('../request-reviews.js');
    const { merged } = await import('../../../core/skill/discovery.js');
    // The server knows a component's versions by the name of its folder, which "." does not give.
    const whole = paths.map((path) => (path === '-' ? path : resolve(path)));
    const local = await (this.installed ? this.discoverInstalled(settings) : this.componentsAt(whole, settings));
    this.inUse = true;
    return this.withScanHost(settings, { inProcess: true }, async (host, scanner) => {
      const { sources, errors } = merged([local, await this.remote(host)]);
      for (const error of errors) warn(error);
      const asking = {
        settings,
        options: this.scanOptions(),
        reason: this.reason,
        onlyBlocked: this.installed,
        output,
      };
      return requestReviews(this.reviewed(sources, scanner, settings), sources.length + errors.length, asking);
    });
  }

  private async openLock({ locks = [] }: Settings): Promise<OpenLock> {
    const { userLock } = await import('../../../config/lock/find.js');
    const { OpenLock } = await import('../../../config/lock/read.js');

    const file = this.lock === undefined ? userLock() : resolve(this.lock);
    // A repository can bring a link in its lock's place, and so have another file written.
    if (this.lock !== undefined) checkWritable(this.lock, this.targets);
    const lock = new OpenLock(locks.find((place) => liesWithin(place.file, [file])) ?? { authority: 'user', file });
    if (lock.damage !== undefined) throw new InputError('invalid', lock.damage);
    return lock;
  }

  private async remote(host: Host): Promise<Discovery> {
    if (this.registry === undefined) return discoverAddresses(this.targets.filter(isAddress), this.exclude, host);
    const { discovered } = await import('../../../core/skill/discovery.js');
    const registry = host.resolve((await import('../../services/crawl/browse-registry.js')).BrowseRegistry);
    await registry.open();
    const sources = [];
    for (const name of this.targets) sources.push(registry.source(await registry.details(name), this.exclude));
    return discovered({ sources });
  }

  /** Shows each component that the lock does not hold as it is. */
  private async review(
    { sources, errors }: Discovery,
    approvals: Approvals,
    { scanner, settings, output }: { scanner: Scanner; settings: Settings; output: Output },
  ): Promise<{ drafts: Approval[]; code: number }> {
    const { reopen } = await import('../../../core/findings/accept.js');
    const { approvalReport, standingReasons } = await import('../../../core/reports/text/approval-report.js');
    const drafts: Approval[] = [];
    const codes: number[] = [];
    const notices: string[] = [];
    let [seen, known] = [0, 0];
    for await (const reviewed of this.reviewed(sources, scanner, settings)) {
      seen++;
      const scan = reopen(reviewed.scan, 'lock');
      const draft = approvals.draft(reviewed.skill, scan, this);
      if (draft === undefined) {
        known++;
        continue;
      }
      await output.write(`${approvalReport(scan, output.medium)}\n`);
      const objection = this.force ? undefined : objectionTo(scan);
      const target = maskedTarget(scan.target);
      if (objection) {
        codes.push(objection.code);
        notices.push(`${target} is not approved: ${objection.why}. If you have checked it, add --force.`);
      } else {
        drafts.push(draft);
        const standing = standingReasons(scan, { ...draft.entry, authority: approvals.authority });
        notices.push(...standing.map((detail) => `${target} stays blocked: ${detail}`));
      }
    }
    for (const notice of notices) warn(notice);
    if (known > 0) await output.write(`Already approved: ${counted(known, 'component')}.\n`);
    if (errors.length > 0 || seen < sources.length) codes.push(seen > 0 ? EXIT.incomplete : EXIT.unusable);
    return { drafts, code: codes.length > 0 ? Math.min(...codes) : EXIT.passed };
  }

  private async consents(question: string): Promise<boolean> {
    if (this.yes || !process.stdin.isTTY) return true;
    const isGiven = await (await import('../confirm.js')).confirmed(question);
    if (!isGiven) warn('nothing was approved');
    return isGiven;
  }

  private async adviseOn({ place }: OpenLock): Promise<void> {
    const { TrustedLocks } = await import('../../../config/trust/locks.js');
    if (place.authority !== 'project' || new TrustedLocks().isAsTrusted(place.file)) return;
    warn(`${place.file} counts where --lock names it, under --policy-from once committed, or after "svc trust"`);
  }

  private async revoked(approvals: Approvals, { place }: OpenLock, output: Output): Promise<number> {
    const entries = this.targets.flatMap((path) => {
      const found = approvals.under(path);
      if (found.length === 0) throw new InputError('missing', `${place.file} holds nothing for ${maskedTarget(path)}`);
      return found;
    });
    await approvals.revoke(entries);
    for (const path of new Set(entries.map((entry) => entry.path))) await output.write(`Revoked ${printable(path)}.\n`);
    for (const { path } of approvals.twinsOf(entries)) warn(`the same content stays approved as ${path}`);
    return EXIT.passed;
  }
}
