import { Option } from 'clipanion';
import type { Scan } from '../../../core/findings/scan.js';
import { ExitStatus } from '../exit-status.js';
import { onlineFlag } from '../flags.js';
import { ProgressBar } from '../progress-bar.js';
import { warn } from '../warn.js';
import { ScanningCommand } from './scanning-command.js';

export interface Survey<Item> {
  readonly items: readonly Item[];
  /** Nothing was missed for a fault. */
  readonly isWhole: boolean;
}

/** What `inventory` and `policy init` share: both read all that is installed, or some paths, offline unless asked. */
export abstract class SurveyingCommand extends ScanningCommand {
  online = onlineFlag();
  targets = Option.Rest({ name: 'path' });

  /** Keeps what `itemOf` makes of each scan, and says on stderr what could not be scanned. */
  protected async survey<Item>(itemOf: (scan: Scan) => Item): Promise<Survey<Item>> {
    this.offline ||= !this.online;
    const settings = await this.scanSettings(this.targets);
    const { sources, errors } = await (this.targets.length > 0
      ? this.discover(this.targets, settings)
      : this.discoverInstalled(settings));
    for (const error of errors) warn(error);
    if (sources.length === 0) return { items: [], isWhole: false };

    const items: Item[] = [];
    const failures: string[] = [];
    await this.withScanHost(settings, { inProcess: sources.length === 1 }, async (_host, scanner) => {
      const progress = new ProgressBar(process.stderr, sources.length);
      const tally = new ExitStatus();
      try {
        for await (const ready of scanner.scanAll(sources, this.scanOptions())) {
          for (const outcome of ready) {
            if ('scan' in outcome) {
              items.push(itemOf(outcome.scan));
              tally.add(outcome.scan.decision);
            } else failures.push(outcome.failure);
            progress.advance(tally.rejected);
          }
        }
      } finally {
        progress.erase();
      }
    });
    for (const failure of failures) warn(failure);
    return { items, isWhole: errors.length + failures.length === 0 };
  }
}
