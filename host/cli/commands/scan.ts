import { Command, Option } from 'clipanion';
import type { Settings } from '../../../config/schema.js';
import { isPlainFile } from '../../../config/search.js';
import { InputError } from '../../../core/input-error.js';
import { isAddress } from '../../../core/remote/address.js';
import type { Discovery } from '../../../core/skill/discover.js';
import type { ScanOptions } from '../../services/scan-skill.js';
import { discoverAddresses, namesOneRemoteFile } from '../addresses.js';
import { connectedSources, SERVER_TIMEOUT } from '../connect.js';
import { EXIT } from '../exit-status.js';
import { aloneFlag, deepFlag, onlineFlag, policyFromFlag } from '../flags.js';
import { labelFlag, labelsFrom } from '../label-flag.js';
import { warn } from '../warn.js';
import { wholeNumber } from '../whole-number.js';
import { ReportingCommand } from './reporting-command.js';

export class ScanCommand extends ReportingCommand {
  static override paths = [['scan']];
  static override usage = Command.Usage({
    description: 'Scan skills and whatever else agents load, and give each a verdict',
    details: `
      A path is a skill file, a folder, or a zip, .skill or tar.gz archive; \`-\` is standard input. A SKILL.md stands for its whole folder. An address is downloaded, as by \`svc crawl url\`. A folder is searched for skills, plugins, MCP servers, hooks, settings, instructions, commands and subagents, and each gets its own verdict.

      Exit status:

      - 0: no verdict reached \`--fail-on\`
      - 1: a verdict reached \`--fail-on\`, or a policy or the lock blocks
      - 2: wrong usage, bad configuration or nothing scanned
      - 3: no verdict reached it, but something was not scanned in full, or the run was cut short
    `,
    examples: [
      ['Check a skill before you install it', '$0 scan ./some-skill'],
      ['Check all that your agents load, with no network', '$0 scan --installed'],
      ["Also scan the descriptions of your MCP servers' tools", '$0 scan --installed --connect'],
      ['Write a report for GitHub code scanning', '$0 scan . --format sarif --output svc.sarif'],
      ['Gate a pull request', '$0 scan . --changed-since origin/main --policy-from origin/main'],
      ['Read a skill from standard input', '$0 scan - --format json < SKILL.md'],
    ],
  });

  changedSince = Option.String('--changed-since', { description: 'Scan only the skills changed since this commit' });
  changedFiles = Option.Boolean('--changed-files', false, { description: 'Scan the skills that hold the given files' });
  override policyFrom = policyFromFlag();
  installed = Option.Boolean('--installed', false, { description: 'Scan all that your agents load, offline' });
  online = onlineFlag('With --installed, use the layers that need the network');
  connect = Option.Boolean('--connect', false, {
    description: 'With --installed, start or contact the MCP servers and scan their tools',
  });
  yes = Option.Boolean('--yes', false, { description: 'With --connect, do not ask first' });
  timeout = Option.String('--timeout', {
    description: `With --connect, seconds allowed for one server (default: ${SERVER_TIMEOUT})`,
  });
  labels = labelFlag('Store the scans with this label; repeatable');
  override alone = aloneFlag();
  override deep = deepFlag();
  targets = Option.Rest({ name: 'path' });

  protected async run(): Promise<number> {
    labelsFrom(this.labels);
    if (this.connect && !this.installed) throw new InputError('invalid', '--connect needs --installed');
    if (!this.connect && (this.yes || this.timeout !== undefined)) {
      throw new InputError('invalid', '--yes and --timeout need --connect');
    }
    if (this.installed) return this.scanInstalled();
    if (this.targets.length === 0)
      throw new InputError('invalid', 'name a path or give --installed. See "svc scan --help".');
    const paths = this.changedFiles ? ['.'] : this.targets.filter((target) => !isAddress(target));
    const mayBeEmpty = this.changedFiles || this.changedSince !== undefined;
    const addresses = new Set(this.targets.filter(isAddress));
    const destination = this.destination(paths);
    const settings = await this.scanSettings(paths);
    const local = await (mayBeEmpty ? this.discoverChanged(paths, settings) : this.discover(paths, settings));
    for (const error of local.errors) warn(error);
    if (local.sources.length + addresses.size === 0) {
      if (!mayBeEmpty || local.errors.length > 0) return EXIT.unusable;
      warn('no skill changed');
    }

    const [first = ''] = this.targets;
    const single = !mayBeEmpty && this.targets.length === 1 && (await this.namesOneFile(first, settings));
    const inProcess = local.sources.length <= 1 && addresses.size === 0;
    return this.withScanHost(settings, { inProcess }, async (host) => {
      const { merged } = await import('../../../core/skill/discovery.js');
      const found =
        addresses.size === 0 ? local : merged([local, await discoverAddresses(addresses, this.exclude, host)]);
      return this.report({ ...found, count: found.sources.length, single, mayBeEmpty }, destination, settings, host);
    });
  }

  protected override scanOptions(): ScanOptions {
    return { ...super.scanOptions(), labels: labelsFrom(this.labels) };
  }

  private async scanInstalled(): Promise<number> {
    if (this.targets.length > 0 || this.changedFiles || (this.changedSince ?? this.policyFrom) !== undefined) {
      throw new InputError('invalid', '--installed takes no path, --changed-since, --changed-files or --policy-from');
    }
    if (this.deep && !this.online) throw new InputError('invalid', '--installed is offline, so --deep needs --online');
    const timeout = wholeNumber('--timeout', this.timeout, [1, 3600]);
    // The layers are offline by default, while a remote server is spared only when the user said so.
    const given = await this.scanSettings([]);
    const settings = { ...given, scan: { ...given.scan, offline: given.scan.offline || !this.online } };
    const found = await this.discoverInstalled(settings);
    const destination = this.destination(found.sources.flatMap(({ target, paths = [target] }) => paths));
    for (const error of found.errors) warn(error);
    const count = found.sources.length;
    if (count === 0) return EXIT.unusable;
    return this.withScanHost(settings, { inProcess: count === 1 }, async (host, scanner) => {
      const asking = { timeout, yes: this.yes, options: this.scanOptions() };
      const sources = this.connect ? await connectedSources(found.sources, scanner, given, asking) : found.sources;
      return this.report({ ...found, sources, count, single: false }, destination, settings, host);
    });
  }

  private async discoverChanged(paths: readonly string[], settings: Settings): Promise<Discovery> {
    const { discoverChanged } = await import('../change-selection.js');
    return discoverChanged(this, paths, () => this.discover(paths, settings));
  }

  private async namesOneFile(target: string, settings: Settings): Promise<boolean> {
    return isAddress(target) ? namesOneRemoteFile(target, settings) : target === '-' || isPlainFile(target);
  }
}
