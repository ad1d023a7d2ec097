import { Command, Option } from 'clipanion';
import type { FailOn } from '../../../config/schema.js';
import type { Verdict } from '../../../core/findings/verdict.js';
import type { Discovery } from '../../../core/skill/discover.js';
import type { Host } from '../../runtime/host.js';
import { EXIT, ExitStatus } from '../exit-status.js';
import { Output } from '../output.js';
import { ProgressBar } from '../progress-bar.js';
import type { ScanPrinter } from '../scan-printers.js';
import { isFile } from '../skill-place.js';
import { warn } from '../warn.js';
import { ScanningCommand } from './scanning-command.js';
import { choice } from './svc-command.js';

const FORMATS = ['text', 'json', 'jsonl', 'sarif'] as const;

/** Whatever fails the run is shown in full, and so is anything that a person should look at. */
const flagFrom = (failOn: FailOn): Verdict => (failOn === 'caution' ? 'CAUTION' : 'SUSPICIOUS');

interface Run {
  readonly format: (typeof FORMATS)[number];
  readonly failOn: FailOn;
  readonly found: Discovery;
  readonly output: Output;
  readonly host: Host;
}

export class ScanCommand extends ScanningCommand {
  static override paths = [['scan']];
  static override usage = Command.Usage({
    description: 'Scan skills and give each a verdict',
    details: `
      A path is a skill file, a folder, or a zip, .skill or tar.gz archive; \`-\` is standard input. A folder is searched for skills and agent plugins, and each is scanned with all its files.

      Exit status:

      - 0: no verdict reached \`--fail-on\`
      - 1: a verdict reached \`--fail-on\`
      - 2: wrong usage, bad configuration or nothing scanned
      - 3: no verdict reached it, but something could not be scanned
    `,
    examples: [
      ['Check a skill before you install it', '$0 scan ./some-skill'],
      ['Check all your installed skills, with no network', '$0 scan ~/.claude/skills --offline'],
      ['Write a report for GitHub code scanning', '$0 scan . --format sarif --output svc.sarif'],
      ['Read a skill from standard input', '$0 scan - --format json < SKILL.md'],
    ],
  });

  format = Option.String('--format', 'text', { description: 'text (default), json, jsonl or sarif' });
  targets = Option.Rest({ name: 'path', required: 1 });

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, FORMATS);
    const output = new Output(this.outputFile, this.targets);
    const settings = await this.scanSettings(this.targets);
    const found = await this.discover(this.targets, settings);
    for (const error of found.errors) warn(error);
    if (found.sources.length === 0) return EXIT.unusable;
    return this.withScanHost(settings, this.targets, { inProcess: found.sources.length === 1 }, (host) =>
      this.scan({ format, failOn: settings.scan.fail_on, found, output, host }),
    );
  }

  private async scan(run: Run): Promise<number> {
    const { failOn, found, output, host } = run;
    const { ScanSources } = await import('../../services/scan-sources.js');
    const { RecordScans } = await import('../../services/record-scans.js');
    const recordScans = host.resolve(RecordScans);
    const printer = await this.printer(run);
    const status = new ExitStatus(failOn);
    const progress = new ProgressBar(process.stderr, found.sources.length);
    const fail = (message: string) => {
      status.addFailure();
      printer.addFailure?.(message);
    };
    for (const error of found.errors) fail(error.message);

    progress.draw();
    try {
      for await (const outcome of host.resolve(ScanSources).run(found.sources, this.scanOptions())) {
        if ('failure' in outcome) {
          warn(outcome.failure);
          fail(outcome.failure);
        } else {
          await recordScans.run([outcome.scan]);
          status.add(outcome.scan);
          this.warnIfUnexamined(outcome.scan);
          const text = printer.add(outcome);
          if (text !== '' && output.terminal) progress.erase();
          await output.write(text);
        }
        if (output.closed) break;
        progress.advance(status.reached);
      }
    } finally {
      progress.erase();
    }
    if (status.scanned > 0) await output.write(printer.end?.() ?? '');
    return status.code;
  }

  private async printer({ format, failOn, found, output, host }: Run): Promise<ScanPrinter> {
    const printers = await import('../scan-printers.js');
    const alone = found.sources.length === 1 && found.errors.length === 0;
    switch (format) {
      case 'jsonl':
        return printers.jsonLinesPrinter;
      case 'json': {
        const oneFile = this.targets.length === 1 && this.targets.every((path) => path === '-' || isFile(path));
        return oneFile && alone ? printers.jsonObjectPrinter : printers.jsonArrayPrinter();
      }
      case 'sarif': {
        const { PluginRegistry } = await import('../../runtime/plugin-registry.js');
        return printers.sarifPrinter(await host.resolve(PluginRegistry).rules());
      }
      case 'text': {
        const frame = { medium: output.medium, basis: await this.basis(host), strayFiles: found.strayFiles };
        return alone ? printers.reportPrinter(frame) : printers.summaryPrinter(frame, flagFrom(failOn));
      }
    }
  }
}
