import { existsSync } from 'node:fs';
import { Command, Option } from 'clipanion';
import type { OpenLock } from '../../../config/lock/read.js';
import type { Settings } from '../../../config/schema.js';
import { InputError } from '../../../core/input-error.js';
import type { LockEntry } from '../../../core/lock/lock.js';
import type { Standing, Verification } from '../../../core/lock/verification.js';
import { liesWithin } from '../../../core/paths.js';
import type { SkillSource } from '../../../core/skill/discover.js';
import { TargetError } from '../../../core/skill/member.js';
import { EXIT, ExitStatus } from '../exit-status.js';
import { policyFromFlag } from '../flags.js';
import { Output } from '../output.js';
import { warn } from '../warn.js';
import { LockingCommand } from './locking-command.js';
import { choice } from './svc-command.js';

export class VerifyCommand extends LockingCommand {
  static override paths = [['verify']];
  static override usage = Command.Usage({
    description: 'Report what is new, changed or gone since it was approved or installed',
    details: `
      It holds all that your agents load, or the paths that you give, against your lock, the system's and a trusted project's, and names the powers that each has gained. It is offline unless you give \`--online\`.

      Exit status:

      - 0: nothing is blocked
      - 1: something is blocked, or a lock is damaged
      - 2: wrong usage, bad configuration or nothing to verify
      - 3: nothing is blocked, but something was not scanned in full
    `,
    examples: [
      ['Check what is installed', '$0 verify'],
      ["Hold a pull request against its base's lock", '$0 verify . --policy-from origin/main'],
    ],
  });

  format = Option.String('--format', 'text', { description: 'text (default) or json' });
  override policyFrom = policyFromFlag();

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json']);
    const { targets } = this;
    this.checkFlags();
    if (this.policyFrom !== undefined && targets.length === 0) {
      throw new InputError('invalid', '--policy-from needs a path, such as "."');
    }
    const output = new Output(this.outputFile, targets);
    const settings = await this.scanSettings(targets);
    const { OpenLock } = await import('../../../config/lock/read.js');
    const locks = (settings.locks ?? []).map((place) => new OpenLock(place));
    const found = await (targets.length > 0 ? this.componentsAt(targets, settings) : this.discoverInstalled(settings));
    const lost = await this.goneFrom(locks, found.sources, settings);
    const gone = lost.map(({ places: _, ...entry }) => entry);
    // A folder may go with its last component. A path that never held one is a mistake.
    const isExplained = (error: InputError) =>
      error instanceof TargetError &&
      error.fault === 'missing' &&
      lost.some(({ places }) => places.some((place) => liesWithin(place, [error.target])));
    const errors = found.errors.filter((error) => !isExplained(error));
    for (const error of errors) warn(error);
    const damaged = locks.flatMap(({ damage }) => damage ?? []);
    const components = await this.standings(found.sources, locks, settings);
    if (components.length + gone.length + damaged.length === 0) return EXIT.unusable;

    const status = new ExitStatus();
    for (const { decision } of components) status.add(decision);
    const isWhole = errors.length === 0 && components.length === found.sources.length;
    const judged = components.length > 0 ? status.code : EXIT.passed;
    const code = damaged.length > 0 ? EXIT.rejected : judged || (isWhole ? EXIT.passed : EXIT.incomplete);
    const outcome = code === EXIT.passed ? 'pass' : 'block';
    const result: Verification = { outcome, locks: locks.map(({ place }) => place.file), damaged, components, gone };
    const { jsonText } = await import('../../../core/reports/json-text.js');
    const { verifyReport } = await import('../../../core/reports/text/verify-report.js');
    const hasServer = Boolean(settings.server.url) && !this.noServer;
    await output.finish(
      format === 'json' ? `${jsonText(result, 2)}\n` : verifyReport(result, output.medium, hasServer),
    );
    return code;
  }

  private async standings(sources: readonly SkillSource[], locks: readonly OpenLock[], settings: Settings) {
    const { standingOf } = await import('../../../core/lock/verification.js');
    const { entriesFor } = await import('../../services/lock/lock-controls.js');
    return this.withScanHost(settings, { inProcess: sources.length <= 1 }, async (_host, scanner) => {
      const standings: Standing[] = [];
      for await (const { skill, scan } of this.reviewed(sources, scanner, settings)) {
        const entries = locks.flatMap((lock) => entriesFor(lock, skill));
        standings.push(standingOf(scan, skill, entries));
      }
      return standings;
    });
  }

  /** What is merely out of sight, such as another project's skill, is not gone. */
  private async goneFrom(locks: readonly OpenLock[], sources: readonly SkillSource[], settings: Settings) {
    const { splitKey } = await import('../../../config/lock/names.js');
    const gone: (Verification['gone'][number] & { readonly places: readonly string[] })[] = [];
    const isGone = async (place: string, { kind }: LockEntry) => {
      const [file, rest] = splitKey(place);
      if (rest.startsWith('#')) return (await this.loadedFrom(place, settings)).length === 0;
      if (!existsSync(file) || kind !== 'skill') return !existsSync(file);
      return (await this.discover([file], settings)).sources.every((source) => source.kind !== 'skill');
    };
    for (const lock of locks) {
      const seen = new Set(sources.flatMap((source) => lock.at(lock.names.of(source))));
      for (const entry of lock.entries) {
        const place = seen.has(entry) ? undefined : lock.names.locate(entry.path);
        if (place === undefined) continue;
        const places = [place, splitKey(place)[0]];
        const isAsked = this.targets.length === 0 || places.some((one) => liesWithin(one, this.targets));
        if (isAsked && (await isGone(place, entry)))
          gone.push({ path: entry.path, kind: entry.kind, lock: lock.place.file, places });
      }
    }
    return gone;
  }
}
