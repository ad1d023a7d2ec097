import { existsSync, statSync } from 'node:fs';
import { Command, Option } from 'clipanion';
import type { FailOn, Settings } from '../../../config/schema.js';
import { type Scan, whyUnexamined } from '../../../core/findings/scan.js';
import { InputError } from '../../../core/input-error.js';
import { isAddress } from '../../../core/remote/address.js';
import { jsonText } from '../../../core/reports/json-text.js';
import type { SkillSource } from '../../../core/skill/discover.js';
import type { Package } from '../../../core/skill/install/package.js';
import type { Host } from '../../runtime/host.js';
import { EXIT, ExitStatus } from '../exit-status.js';
import { Output } from '../output.js';
import { registryFlag, registryUrlFlag } from '../registry-flags.js';
import { warn } from '../warn.js';
import { ScanningCommand } from './scanning-command.js';
import { choice } from './svc-command.js';

const LIKE_A_PATH = /^[-.~/]|\\|\/$|\.(?:md|zip|skill|tar|tgz|gz)$/i;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A mistyped path must not fetch a stranger's skill of that name. */
const isPath = (source: string) =>
  !isAddress(source) && (LIKE_A_PATH.test(source) || existsSync(source.split('/')[0] ?? source));

function judge(scans: readonly Scan[], failOn: FailOn): { code: number; refusal: string | null } {
  const flagged = scans.find((scan) => new ExitStatus(failOn).add(scan).reached > 0);
  if (flagged) return { code: EXIT.reachedThreshold, refusal: `${flagged.target} is ${flagged.verdict}` };
  const unseen = scans.find(({ coverage }) => !coverage.complete || whyUnexamined(coverage));
  if (unseen) return { code: EXIT.incomplete, refusal: `the scan of ${unseen.target} is incomplete` };
  return { code: EXIT.passed, refusal: null };
}

export class InstallCommand extends ScanningCommand {
  static override paths = [['install']];
  static override usage = Command.Usage({
    description: 'Scan a skill, and install it if it passes',
    details: `
      The source is a folder, an archive, a file, an address or a registry's skill. Each of its skills gets a folder in \`--to\`, with exactly the bytes that were scanned. If one is flagged or incompletely scanned, nothing is written. On an update, the report shows what is new.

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
  format = Option.String('--format', 'text', { description: 'text (default) or json' });
  registry = registryFlag();
  registryUrl = registryUrlFlag();
  source = Option.String({ name: 'source' });

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json']);
    const folder = await this.checkedFolder();
    const paths = [...(isPath(this.source) ? [this.source] : []), folder];
    const output = new Output(this.outputFile, paths);
    const settings = await this.scanSettings(paths, { registry: { id: this.registry, url: this.registryUrl } });
    const { PrepareInstall } = await import('../../services/prepare-install.js');
    const { RecordScans } = await import('../../services/record-scans.js');
    const { recover } = await import('../../../core/skill/install/skills-folder.js');
    const { only, name, dryRun } = this;
    if (!dryRun) recover(folder);

    return this.withScanHost(settings, paths, { inProcess: true, useServer: true }, async (host) => {
      const request = { sources: await this.sources(settings, host), folder, only, name, options: this.scanOptions() };
      const { candidates, passedOver } = await host.resolve(PrepareInstall).run(request);
      for (const target of passedOver) warn(`${target}: a plugin's own files and commands are not installed`);
      const scans = candidates.flatMap(({ scan, nested }) => [scan, ...nested]);
      await host.resolve(RecordScans).run([...scans, ...candidates.flatMap(({ previous }) => previous?.scan ?? [])]);
      for (const scan of scans) this.warnIfUnexamined(scan);

      const { code, refusal } = judge(scans, settings.scan.fail_on);
      const packages = refusal === null ? candidates.map(({ pack }) => pack()) : [];
      const install = { candidates, packages, refusal, dryRun };
      const { installResult } = await import('../../../core/reports/install-result.js');
      const { installReport } = await import('../../../core/reports/text/install-report.js');
      const report =
        format === 'json'
          ? `${jsonText(installResult(install), 2)}\n`
          : installReport(install, output.medium, await this.basis(host));
      if (refusal === null && !dryRun) await this.write(packages, folder);
      await output.write(report);
      return code;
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

  private async sources(settings: Settings, host: Host): Promise<readonly SkillSource[]> {
    const { source, exclude } = this;
    if (!isAddress(source) && !isPath(source)) {
      const { BrowseRegistry } = await import('../../services/crawl/browse-registry.js');
      warn(`${source} is no path here, so it is looked up in the registry`);
      const registry = host.resolve(BrowseRegistry);
      await registry.open();
      return [registry.source(await registry.details(source), exclude)];
    }
    const { DiscoverAddress } = await import('../../services/crawl/discover-address.js');
    const found = await (isAddress(source)
      ? host.resolve(DiscoverAddress).run(source, exclude)
      : this.discover([source], settings));
    if (found.errors[0]) throw found.errors[0];
    return found.sources;
  }

  /** A signal stops the writing and not the process, which then clears up. */
  private async write(packages: readonly Package[], folder: string): Promise<void> {
    const { writePackages } = await import('../../../core/skill/install/skills-folder.js');
    const interruption = new AbortController();
    const interrupt = () => interruption.abort();
    for (const signal of SIGNALS) process.on(signal, interrupt);
    try {
      await writePackages(packages, folder, interruption.signal, warn);
    } finally {
      for (const signal of SIGNALS) process.off(signal, interrupt);
    }
  }
}
