import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'clipanion';
import { dataFolder } from '../../../config/environment.js';
import type { Settings } from '../../../config/schema.js';
import type { Scan } from '../../../core/findings/scan.js';
import { InputError } from '../../../core/input-error.js';
import { isRejected } from '../../../core/policy/decision.js';
import { isAddress, parseAddress } from '../../../core/remote/address.js';
import type { Candidate } from '../../../core/reports/install-result.js';
import { jsonText } from '../../../core/reports/json-text.js';
import { whyRejected } from '../../../core/reports/objections.js';
import type { Plan } from '../../../core/skill/install/plan.js';
import type { InstallRecords } from '../../../core/skill/install/records.js';
import type { Host } from '../../runtime/host.js';
import type { InstallRequest } from '../../services/prepare-install.js';
import { EXIT } from '../exit-status.js';
import { deepFlag, registryFlag, registryUrlFlag } from '../flags.js';
import { Output } from '../output.js';
import { warn } from '../warn.js';
import { ScanningCommand } from './scanning-command.js';
import { choice } from './svc-command.js';

const LIKE_A_PATH = /^[-.~/]|\\|\/$|\.(?:md|zip|skill|tar|tgz|gz)$/i;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A mistyped path must not fetch a stranger's skill of that name. */
const isPath = (source: string) =>
  !isAddress(source) && (LIKE_A_PATH.test(source) || existsSync(source.split('/')[0] ?? source));

function refusalOf(scans: readonly Scan[]): { code: number; refusal: string | null } {
  const rejected = scans.find(({ decision }) => isRejected(decision));
  if (rejected) return { code: EXIT.rejected, refusal: `${rejected.target} is ${whyRejected(rejected)}` };
  const unseen = scans.find(({ decision }) => decision.outcome === 'block');
  if (unseen) return { code: EXIT.incomplete, refusal: `the scan of ${unseen.target} is incomplete` };
  return { code: EXIT.passed, refusal: null };
}

function planOf({ plan }: Candidate): Plan {
  if (plan instanceof InputError) throw plan;
  return plan;
}

export class InstallCommand extends ScanningCommand {
  static override paths = [['install']];
  static override usage = Command.Usage({
    description: 'Scan a skill, and install it if it passes',
    details: `
      The source is a folder, an archive, a file, an address or a registry's skill. Each of its skills gets a folder in \`--to\`, with exactly the bytes that were scanned. If one is flagged or incompletely scanned, nothing is written. On an update, the report shows what is new.

      An update keeps the files that you added. It overwrites a file that you edited, another source's skill or a folder that svc did not install only with \`--force\`.

      The exit statuses are those of \`svc scan\`, and only 0 installs.
    `,
    examples: [
      ['Install or update a skill', '$0 install ./pdf-2.0.zip --to ~/.claude/skills'],
      ["See what a registry's skill would bring", '$0 install OWNER/SLUG --to .agents/skills --dry-run'],
    ],
  });

  folder = Option.String('--to', { description: "The agent's folder of skills; required" });
  only = Option.Array('--skill', [], { description: "Take only this one of the source's skills; repeatable" });
  name = Option.String('--name', { description: "Call the skill's folder this" });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Scan and report, and write nothing' });
  force = Option.Boolean('--force', false, { description: 'Overwrite what is in the way; the scan must still pass' });
  format = Option.String('--format', 'text', { description: 'text (default) or json' });
  registry = registryFlag();
  registryUrl = registryUrlFlag();
  override deep = deepFlag();
  source = Option.String({ name: 'source' });

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json']);
    const folder = await this.checkedFolder();
    const paths = [...(isPath(this.source) ? [this.source] : []), folder];
    const output = new Output(this.outputFile, paths);
    const settings = await this.scanSettings(paths, { registry: { id: this.registry, url: this.registryUrl } });
    const { PrepareInstall } = await import('../../services/prepare-install.js');
    const { recover } = await import('../../../core/skill/install/stage.js');
    const { InstallRecords } = await import('../../../core/skill/install/records.js');
    const { objectionTo } = await import('../../../core/skill/install/plan.js');
    const records = new InstallRecords(join(dataFolder(), 'installs'));
    const { only, name, dryRun, force } = this;
    if (!dryRun) await recover(folder, warn);

    this.inUse = true;
    return this.withScanHost(settings, { inProcess: true }, async (host, scanner) => {
      const found = await this.sources(settings, host);
      const request = { ...found, folder, only, name, records, force, options: this.scanOptions() };
      const { candidates, passedOver } = await host.resolve(PrepareInstall).run(request);
      for (const target of passedOver) warn(`${target}: it is no skill, so it is not installed`);
      const scans = candidates.flatMap(({ scan, nested }) => [scan, ...nested]);
      await scanner.record([...scans, ...candidates.flatMap(({ previous }) => previous?.scan ?? [])]);
      for (const scan of scans) this.warnIfUnexamined(scan);

      const judged = refusalOf(scans);
      const planned = judged.refusal === null ? candidates.map(planOf) : [];
      const objection = force ? null : objectionTo(planned);
      const refusal = judged.refusal ?? objection;
      const basis = await this.basis(host);
      const plans = refusal === null && !dryRun ? await this.write(planned, folder, records) : planned;
      if (refusal === null && !dryRun) await this.putOnRecord(candidates, plans, settings);
      const install = { candidates, plans, refusal, dryRun };
      const { installResult } = await import('../../../core/reports/install-result.js');
      const { installReport } = await import('../../../core/reports/text/install-report.js');
      const report =
        format === 'json' ? `${jsonText(installResult(install), 2)}\n` : installReport(install, output.medium, basis);
      await output.write(report);
      return objection === null ? judged.code : EXIT.unusable;
    });
  }

  private async checkedFolder(): Promise<string> {
    const { folder, name } = this;
    if (!folder) throw new InputError('invalid', 'name the folder of skills with --to, such as --to ~/.claude/skills');
    if (existsSync(folder) && !statSync(folder).isDirectory()) {
      throw new InputError('invalid', `--to takes a folder; ${folder} is not one`);
    }
    const { isFolderName } = await import('../../../core/skill/install/package.js');
    if (name !== undefined && !isFolderName(name)) {
      throw new InputError('invalid', `--name takes up to 64 letters and digits, with . _ or - between; not "${name}"`);
    }
    return folder;
  }

  private async sources(settings: Settings, host: Host): Promise<Pick<InstallRequest, 'sources' | 'originOf'>> {
    const { source, exclude } = this;
    const { addressOrigin, pathOrigin, registryOrigin } = await import('../../../core/skill/install/origin.js');
    if (!isAddress(source) && !isPath(source)) {
      const { BrowseRegistry } = await import('../../services/crawl/browse-registry.js');
      warn(`${source} is no path here, so it is looked up in the registry`);
      const registry = host.resolve(BrowseRegistry);
      await registry.open();
      const skill = await registry.details(source);
      const origin = registryOrigin(settings.registry, skill.reference);
      return { sources: [registry.source(skill, exclude)], originOf: () => origin };
    }
    const { DiscoverAddress } = await import('../../services/crawl/discover-address.js');
    const found = await (isAddress(source)
      ? host.resolve(DiscoverAddress).run(source, exclude)
      : this.discover([source], settings));
    if (found.errors[0]) throw found.errors[0];
    if (!isAddress(source)) return { sources: found.sources, originOf: pathOrigin };
    const origin = addressOrigin(parseAddress(source, 'the source'), settings.github);
    return { sources: found.sources, originOf: () => origin };
  }

  /** The skills are in place by now, so a lock that cannot be written is no failure of the install. */
  private async putOnRecord(
    candidates: readonly Candidate[],
    plans: readonly Plan[],
    settings: Settings,
  ): Promise<void> {
    const { recordInstall } = await import('../../services/lock/record-install.js');
    const written = candidates.flatMap(({ scan, nested }, index) => {
      const plan = plans[index];
      return plan ? { plan, scans: [scan, ...nested] } : [];
    });
    await recordInstall(written, await this.searchOptions(settings)).catch((error: Error) =>
      warn(`the install is not on record, so a later change will not block: ${error.message}`),
    );
  }

  /** A signal stops the writing and not the process, which then clears up. */
  private async write(plans: readonly Plan[], folder: string, records: InstallRecords): Promise<Plan[]> {
    const { writeSkills } = await import('../../../core/skill/install/skills-folder.js');
    const interruption = new AbortController();
    const interrupt = () => interruption.abort();
    for (const signal of SIGNALS) process.on(signal, interrupt);
    try {
      return await writeSkills(plans, { folder, records, force: this.force, signal: interruption.signal, warn });
    } finally {
      for (const signal of SIGNALS) process.off(signal, interrupt);
    }
  }
}
