import { Command, Option } from 'clipanion';
import type { Settings } from '../../../config/schema.js';
import { VERDICTS } from '../../../core/findings/verdict.js';
import { InputError } from '../../../core/input-error.js';
import { decideRemembered } from '../../../core/policy/decide.js';
import { isRejected } from '../../../core/policy/decision.js';
import { isAddress } from '../../../core/remote/address.js';
import type { Standing } from '../../../core/remote/sweep-log.js';
import { jsonText } from '../../../core/reports/json-text.js';
import { counted, numeral } from '../../../core/reports/text/wording.js';
import type { SkillSource } from '../../../core/skill/discover.js';
import { printable } from '../../../core/text/evidence.js';
import type { Host } from '../../runtime/host.js';
import type { SweepRequest } from '../../services/crawl/sweep-registry.js';
import { requirePostgres } from '../../services/queue/require-queue.js';
import type { Destination } from '../destination.js';
import { EXIT } from '../exit-status.js';
import { LIMIT_RANGE, registryFlag, registryUrlFlag } from '../flags.js';
import { warn } from '../warn.js';
import { wholeNumber } from '../whole-number.js';
import { type Batch, ReportingCommand } from './reporting-command.js';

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
      ['Leave the scans to workers', '$0 crawl scan --all --queue'],
    ],
  });

  registry = registryFlag();
  registryUrl = registryUrlFlag();
  all = Option.Boolean('--all', false, { description: 'Sweep the whole registry' });
  limit = Option.String('--limit', { description: 'With --all, only the first N skills' });
  force = Option.Boolean('--force', false, { description: 'With --all, scan unchanged skills too' });
  queue = Option.Boolean('--queue', false, { description: 'With --all, queue the scans; needs PostgreSQL' });
  references = Option.Rest({ name: 'skill' });

  protected async run(): Promise<number> {
    if (this.all === this.references.length > 0)
      throw new InputError('invalid', `name a skill or give --all${this.all ? ', not both' : ''}`);
    if (!this.all && (this.force || this.limit !== undefined)) {
      throw new InputError('invalid', '--limit and --force go with --all');
    }
    if (this.queue && !this.all) throw new InputError('invalid', '--queue goes with --all');
    if (this.references.some(isAddress)) throw new InputError('invalid', '"svc crawl url" takes addresses');
    const destination = this.destination([]);
    const settings = await this.scanSettings([], { registry: { id: this.registry, url: this.registryUrl } });
    if (this.queue) {
      requirePostgres(settings, '--queue');
      // The database's workers scan.
      this.noServer = true;
      return this.withScanHost(settings, {}, (host) => this.enqueue(destination, settings, host));
    }
    return this.withScanHost(settings, {}, async (host, scanner) => {
      const batch = await (this.all ? this.sweep(host, scanner.revision) : this.named(host));
      const status = await this.report(batch, destination, settings, host);
      this.tellOfSkipped(batch.unchanged ?? []);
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

  private async sweep(host: Host, elsewhere: string | undefined): Promise<Batch> {
    const { SweepRegistry } = await import('../../services/crawl/sweep-registry.js');
    const sweep = await host.resolve(SweepRegistry).plan({ ...this.sweepRequest(), elsewhere });
    this.announce(sweep.count, sweep.unchanged.length);
    return { ...sweep, single: false, errors: [], strayFiles: 0 };
  }

  /** Prints a line for each job. Only the verdicts that stand from earlier jobs can fail the run. */
  private async enqueue({ format, output, further }: Destination, settings: Settings, host: Host): Promise<number> {
    if (format !== 'text' && format !== 'jsonl') throw new InputError('invalid', '--queue prints text or jsonl');
    if (further.length > 0) throw new InputError('invalid', '--queue gives no scans for --report');
    const { QueueSweep } = await import('../../services/queue/queue-sweep.js');
    const failOn = settings.scan.fail_on;
    const request = { ...this.sweepRequest(), options: { ...this.scanOptions(), failOn } };
    const { count, outcomes, skipped } = await host.resolve(QueueSweep).plan(request);
    this.announce(count, skipped.length);
    let [queued, failed] = [0, false];
    for await (const outcome of outcomes) {
      if ('failure' in outcome) {
        warn(outcome.failure);
        failed = true;
        continue;
      }
      const { id, target } = outcome.job;
      queued += 1;
      await output.write(`${format === 'text' ? printable(`${id}  ${target}`) : jsonText({ id, target })}\n`);
      failed ||= output.closed;
      if (output.closed) break;
    }
    const unchanged = skipped.filter((verdict) => verdict !== null);
    const waiting = skipped.length - unchanged.length;
    warn(`queued ${counted(queued, 'skill')}${waiting > 0 ? `; ${numeral(waiting)} still in the queue` : ''}`);
    this.tellOfSkipped(unchanged);
    if (unchanged.some((standing) => isRejected(decideRemembered(standing, failOn)))) return EXIT.rejected;
    if (!failed) return EXIT.passed;
    return queued + skipped.length > 0 ? EXIT.incomplete : EXIT.unusable;
  }

  private sweepRequest(): SweepRequest {
    return {
      options: this.scanOptions(),
      exclude: this.exclude,
      limit: wholeNumber('--limit', this.limit, LIMIT_RANGE),
      force: this.force,
      onPage: (listed) => process.stderr.isTTY && process.stderr.write(`\rListed ${counted(listed, 'skill')}`),
    };
  }

  private announce(due: number, skipped: number): void {
    if (due + skipped === 0) throw new InputError('missing', 'the registry lists no skills');
    // Skills that share a name count as due until the registry is asked about them, so this is a ceiling.
    warn(`${counted(due + skipped, 'skill')} listed, ${due === 0 ? 'none' : `up to ${numeral(due)}`} to scan`);
  }

  private tellOfSkipped(unchanged: readonly Standing[]): void {
    if (unchanged.length === 0) return;
    const counts = VERDICTS.flatMap((verdict) => {
      const { length } = unchanged.filter((standing) => standing.verdict === verdict);
      return length > 0 ? `${numeral(length)} ${verdict}` : [];
    });
    const barred = unchanged.filter((standing) => standing.barred).length;
    if (barred > 0) counts.push(`${numeral(barred)} blocked whatever the verdict`);
    warn(`skipped ${counted(unchanged.length, 'unchanged skill')} (${counts.join(', ')}); --force scans them again`);
  }
}
