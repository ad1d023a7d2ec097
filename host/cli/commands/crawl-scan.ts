import { Command, Option } from 'clipanion';
import { VERDICTS } from '../../../core/findings/verdict.js';
import { InputError } from '../../../core/input-error.js';
import { isAddress } from '../../../core/remote/address.js';
import { counted, numeral } from '../../../core/reports/text/wording.js';
import type { SkillSource } from '../../../core/skill/discover.js';
import type { Host } from '../../runtime/host.js';
import { limitOf, registryFlag, registryUrlFlag } from '../registry-flags.js';
import { warn } from '../warn.js';
import { type Batch, ReportingCommand } from './reporting-command.js';
import { ScanCommand } from './scan.js';

export class CrawlUrlCommand extends ScanCommand {
  static override paths = [['crawl', 'url']];
  static override usage = Command.Usage({
    description: 'Scan the skills at an address, without saving them',
    details: `
      An address is that of a raw file, an archive, or a repository, folder or file on GitHub. \`GITHUB_TOKEN\` opens private repositories.

      The flags, formats and exit statuses are those of \`svc scan\`.
    `,
    examples: [['One folder of a repository', '$0 crawl url https://github.com/OWNER/REPO/tree/main/skills/pdf']],
  });

  protected override run(): Promise<number> {
    if (this.targets.every(isAddress)) return super.run();
    throw new InputError('invalid', 'an address starts with https:// or http://; "svc scan" takes paths');
  }
}

export class CrawlScanCommand extends ReportingCommand {
  static override paths = [['crawl', 'scan']];
  static override usage = Command.Usage({
    description: "Scan a registry's skills, without saving them",
    details: `
      Name the skills, or sweep the registry with \`--all\`. A sweep skips each skill whose version, rules and intelligence are the same as at its last complete scan, so running it again resumes it.

      The formats and exit statuses are those of \`svc scan\`.
    `,
    examples: [
      ['Check a skill before you install it', '$0 crawl scan OWNER/SLUG'],
      ['Sweep a registry', '$0 crawl scan --all --format jsonl >> sweep.jsonl'],
    ],
  });

  registry = registryFlag();
  registryUrl = registryUrlFlag();
  all = Option.Boolean('--all', false, { description: 'Sweep the whole registry' });
  limit = Option.String('--limit', { description: 'With --all, only the first N skills' });
  force = Option.Boolean('--force', false, { description: 'With --all, scan unchanged skills too' });
  references = Option.Rest({ name: 'skill' });

  protected async run(): Promise<number> {
    if (this.all === this.references.length > 0)
      throw new InputError('invalid', `name a skill or give --all${this.all ? ', not both' : ''}`);
    if (!this.all && (this.force || this.limit !== undefined)) {
      throw new InputError('invalid', '--limit and --force go with --all');
    }
    if (this.references.some(isAddress)) throw new InputError('invalid', '"svc crawl url" takes addresses');
    const destination = this.destination([]);
    const settings = await this.scanSettings([], { registry: { id: this.registry, url: this.registryUrl } });
    return this.withScanHost(settings, [], {}, async (host) => {
      const batch = await (this.all ? this.sweep(host) : this.named(host));
      const status = await this.report(batch, destination, settings, host);
      this.tellOfSkipped(batch);
      return status;
    });
  }

  private async named(host: Host): Promise<Batch> {
    const { BrowseRegistry } = await import('../../services/crawl/browse-registry.js');
    const registry = host.resolve(BrowseRegistry);
    await registry.open();
    const sources = [...new Set(this.references)].map(
      (reference): SkillSource => ({
        target: reference,
        load: async () => registry.source(await registry.details(reference), this.exclude).load(),
      }),
    );
    return { sources, count: sources.length, single: true, errors: [], strayFiles: 0 };
  }

  private async sweep(host: Host): Promise<Batch> {
    const { SweepRegistry } = await import('../../services/crawl/sweep-registry.js');
    const sweep = await host.resolve(SweepRegistry).plan({
      options: this.scanOptions(),
      exclude: this.exclude,
      limit: this.limit === undefined ? undefined : limitOf(this.limit),
      force: this.force,
      onPage: (listed) => process.stderr.isTTY && process.stderr.write(`\rListed ${counted(listed, 'skill')}`),
    });
    if (sweep.count + sweep.unchanged.length === 0) throw new InputError('missing', 'the registry lists no skills');
    warn(`${counted(sweep.count, 'skill')} to check`);
    return { ...sweep, single: false, errors: [], strayFiles: 0 };
  }

  private tellOfSkipped({ unchanged = [] }: Batch): void {
    if (unchanged.length === 0) return;
    const counts = VERDICTS.flatMap((verdict) => {
      const { length } = unchanged.filter((standing) => standing === verdict);
      return length > 0 ? `${numeral(length)} ${verdict}` : [];
    });
    warn(`skipped ${counted(unchanged.length, 'unchanged skill')} (${counts.join(', ')}); --force scans them again`);
  }
}
