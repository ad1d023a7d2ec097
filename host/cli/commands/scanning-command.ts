import { Option } from 'clipanion';
import { hasDatabase } from '../../../config/database.js';
import { projectFolder } from '../../../config/environment.js';
import type { LockRequest } from '../../../config/lock/find.js';
import { type PartialSettings, SECTIONS, type Settings } from '../../../config/schema.js';
import { ignoredNotice } from '../../../config/system.js';
import { type Scan, whyUnexamined } from '../../../core/findings/scan.js';
import { LLM_ANALYZER, URL_CRAWLER, whyLeftOut } from '../../../core/findings/standard-layers.js';
import { InputError } from '../../../core/input-error.js';
import { FAIL_ON } from '../../../core/policy/decision.js';
import type { Basis } from '../../../core/reports/text/coverage.js';
import type { Discovery, SearchOptions } from '../../../core/skill/discover.js';
import type { Host, HostOptions } from '../../runtime/host.js';
import { SUPPRESSIONS } from '../../runtime/tokens.js';
import type { ScanOptions } from '../../services/scan-skill.js';
import type { Scanner } from '../../services/scanner.js';
import type { TeamServer } from '../../services/team-server/team-server.js';
import { withStore } from '../database.js';
import { thenDeliver } from '../deliveries.js';
import { rulesFlag } from '../flags.js';
import { warn } from '../warn.js';
import { SharedCommand } from './shared-command.js';
import { choice } from './svc-command.js';

const LINKS_NOTICE = "a skill's links are fetched, so their hosts see your IP address; --no-urls prevents it";

/** These let something be loaded or vouch for it, so nothing may be left out of what the team's server sees. */
const GATES = ['hook', 'install', 'verify', 'approve'];

export interface ScanHostOptions extends HostOptions {
  /** An agent waits for the answer. */
  readonly hurried?: boolean;
}

/** The flags and steps that `scan` and `diff` share. */
export abstract class ScanningCommand extends SharedCommand {
  outputFile = Option.String('--output', { description: 'Write the result to this file; - is standard output' });
  failOn = Option.String('--fail-on', {
    description: 'Fail from this verdict: caution, suspicious (default), malicious or never',
  });
  exclude = Option.Array('--exclude', [], { description: 'Leave out paths that match this glob; repeatable' });
  baseline = Option.String('--baseline', { description: 'Leave the findings that this file accepts out of the score' });
  lock = Option.String('--lock', { description: "Enforce this lock too, beside your own and the system's" });
  layers = Option.String('--layers', { description: 'Run only these layers, separated by commas' });
  ruleFiles = rulesFlag();
  noLlm = Option.Boolean('--no-llm', false, { description: 'Skip the language model' });
  noUrls = Option.Boolean('--no-urls', false, { description: "Do not fetch the skill's links" });
  offline = Option.Boolean('--offline', false, { description: 'Skip every layer that uses the network' });
  noCache = Option.Boolean('--no-cache', false, { description: 'Neither use nor keep the results of earlier scans' });
  /** Never a flag of a command that lets a skill be installed or loaded. */
  alone = false;
  deep = false;
  /** The commit that stands in for the repository's configuration and lock. */
  policyFrom: string | undefined;
  /** What it scans is in use on this machine. */
  protected inUse = false;

  /** What was said on stderr about the team's server, for a report that is read far from there. */
  protected readonly serverNotices: string[] = [];

  protected async scanSettings(targets: readonly string[], flags?: PartialSettings): Promise<Settings> {
    const failOn = this.failOn === undefined ? undefined : choice('--fail-on', this.failOn, FAIL_ON);
    const settings = await this.loadSettings(targets, {
      ...flags,
      ...(this.deep && { llm: { skip_below_risk: 0 } }),
      rules: { files: this.ruleFiles },
      scan: {
        baseline: this.baseline,
        ...flags?.scan,
        fail_on: failOn,
        offline: this.offline || undefined,
        ...(this.noCache && { cache: false }),
      },
    });
    this.keepSystemServer(settings);
    if (settings.system?.governs) this.scanEverything(settings.system.file);
    if (this.noServer || !settings.server.url || !GATES.includes(this.path[0] ?? '')) return settings;
    this.scanEverything("the team's server");
    // Without its cataloger, what an agent loads would not be found, and so not be judged.
    return { ...settings, plugins: settings.plugins.filter(({ enabled }) => enabled) };
  }

  private scanEverything(decider: string): void {
    const narrowing = [
      this.layers === undefined ? [] : '--layers',
      this.exclude.length === 0 ? [] : '--exclude',
    ].flat();
    if (narrowing.length > 0) warn(ignoredNotice(decider, narrowing));
    this.layers = undefined;
    this.exclude = [];
  }

  protected override lockRequest(): LockRequest {
    return { named: this.lock };
  }

  protected override async loadSettings(targets: readonly string[], overrides?: PartialSettings): Promise<Settings> {
    if (this.policyFrom === undefined) return super.loadSettings(targets, overrides);
    const { repositoryOfScan } = await import('../../../config/repository.js');
    const { CommittedSettings } = await import('../../../config/committed.js');
    const committed = new CommittedSettings(repositoryOfScan(targets), this.policyFrom);
    const request = { configFile: this.configFile, targets, overrides, lock: this.lockRequest() };
    const { settings, notices } = await committed.load(request);
    for (const notice of notices) warn(notice);
    return settings;
  }

  protected scanOptions(): ScanOptions {
    const layers = this.layers?.split(',').flatMap((id) => id.trim() || []);
    return { layers, useLlm: !this.noLlm, useUrls: !this.noUrls, ...(this.inUse && { installed: true }) };
  }

  protected async discover(paths: readonly string[], settings: Settings): Promise<Discovery> {
    const { discover } = await import('../../../core/skill/discover.js');
    return discover(paths, { ...(await this.searchOptions(settings)), alone: this.alone, stdin: () => process.stdin });
  }

  /** Everything that agents load here. When that is nothing, it says where it looked. */
  protected async discoverInstalled(settings: Settings, projects = [projectFolder()]): Promise<Discovery> {
    this.inUse = true;
    const { discoverInstalled } = await import('../../../core/setup/installed.js');
    const options = await this.searchOptions(settings);
    const found = await discoverInstalled({ projects }, options);
    if (found.sources.length === 0) {
      warn(`nothing installed was found. Looked in and around ${projectFolder()}, and in:`);
      for (const folder of options.catalog.ownFolders) warn(`  ${folder}`);
    }
    return found;
  }

  protected async searchOptions(settings: Settings): Promise<SearchOptions> {
    return (await import('../../runtime/catalog.js')).searchOptions(settings, this.exclude);
  }

  /** A host with the database, if there is one. */
  protected async withScanHost<Value>(
    settings: Settings,
    options: ScanHostOptions,
    work: (host: Host, scanner: Scanner) => Promise<Value>,
  ): Promise<Value> {
    const delivering = async (host: Host) => {
      if (this.deep) await this.requireModel(settings, host);
      const { LocalScanner, SCANNER } = await import('../../services/scanner.js');
      const local = host.resolve(LocalScanner).recordingAs(this.scanOptions());
      const server = await this.teamServer(settings, options, host, local);
      const scanner = server ?? local;
      host.provide(SCANNER, scanner);
      try {
        await server?.open();
        if (process.stderr.isTTY && !server?.reachable && this.fetchesLinks(settings)) warn(LINKS_NOTICE);
        return await thenDeliver(host, () => work(host, scanner));
      } finally {
        await server?.close();
      }
    };
    if (!hasDatabase(settings)) return this.withHost(settings, options, delivering);
    return withStore(settings, (store) => this.withHost(settings, { ...options, store }, delivering));
  }

  private async requireModel(settings: Settings, host: Host): Promise<void> {
    if (settings.server.url && !this.noServer) {
      const advice = "Add --no-server to scan with this machine's rules and model";
      throw new InputError('invalid', `--deep cannot change what the team's server has its model read. ${advice}.`);
    }
    const { Pipeline } = await import('../../runtime/pipeline.js');
    const reason = await host.resolve(Pipeline).whyIdle(LLM_ANALYZER, this.scanOptions());
    if (reason === undefined) return;
    const advice = 'It takes a key or SVC_LLM_PROVIDER=claude, and the network';
    throw new InputError(
      'invalid',
      `--deep needs a language model, but ${LLM_ANALYZER} is skipped: ${reason}. ${advice}.`,
    );
  }

  private async teamServer(
    settings: Settings,
    options: ScanHostOptions,
    host: Host,
    scanner: Scanner,
  ): Promise<TeamServer | undefined> {
    if (this.noServer || !settings.server.url) return undefined;
    const { TeamServer } = await import('../../services/team-server/team-server.js');
    const notify = (notice: string) => {
      warn(notice);
      this.serverNotices.push(notice);
    };
    return new TeamServer({
      settings,
      options,
      scanner,
      suppressionsFor: host.resolve(SUPPRESSIONS),
      resolve: host.resolve,
      levelIsChosen: this.failOn !== undefined,
      hurried: options.hurried,
      notify,
    });
  }

  private fetchesLinks({ scan, crawler }: Settings): boolean {
    return !whyLeftOut(URL_CRAWLER, this.scanOptions()) && !scan.offline && crawler.max_urls > 0;
  }

  protected async basis(host: Host): Promise<Basis> {
    return host.resolve((await import('../../services/scanner.js')).SCANNER).basis();
  }

  /** That a skill has hardly been scanned is something nobody should have to dig out of a result. */
  protected warnIfUnexamined({ target, coverage }: Scan): void {
    const oversized = coverage.unread.find(({ reason }) => reason.includes(SECTIONS.scan.max_file_size.env));
    if (oversized) warn(`${target}: ${oversized.file} was not read: ${oversized.reason}`);
    const unexamined = whyUnexamined(coverage);
    if (unexamined) warn(`${target}: nothing was examined: ${unexamined}`);
  }
}
