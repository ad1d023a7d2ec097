import { Command, Option } from 'clipanion';
import { InputError } from '../../../core/input-error.js';
import { jsonText } from '../../../core/reports/json-text.js';
import { someOf } from '../../../core/reports/left-out.js';
import { ExitStatus } from '../exit-status.js';
import { aloneFlag } from '../flags.js';
import { Output } from '../output.js';
import { warn } from '../warn.js';
import { ScanningCommand } from './scanning-command.js';
import { choice } from './svc-command.js';

export class DiffCommand extends ScanningCommand {
  static override paths = [['diff']];
  static override usage = Command.Usage({
    description: 'Show what an update to a skill changes',
    details: `
      Scans both versions and lists the findings that are new, unchanged and removed, and the acts gained and lost. Each version is a file, a folder or an archive that holds one skill, and a SKILL.md stands for its folder. One of them may be \`-\`, standard input.

      The exit status is the one that \`svc scan\` gives the new version.
    `,
    examples: [
      ['Check an update before you take it', '$0 diff ~/.claude/skills/pdf ./pdf-2.0.zip'],
      ['Compare with the last commit', 'git archive HEAD:skills/pdf | $0 diff - skills/pdf'],
    ],
  });

  format = Option.String('--format', 'text', { description: 'text (default), json, markdown or html' });
  override alone = aloneFlag();
  oldPath = Option.String({ name: 'old' });
  newPath = Option.String({ name: 'new' });

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json', 'markdown', 'html']);
    const paths = [this.oldPath, this.newPath];
    if (paths.every((path) => path === '-'))
      throw new InputError('invalid', 'standard input can hold only one version');
    const output = new Output(this.outputFile, paths);
    const settings = await this.scanSettings(paths);
    const version = async (path: string) => ({ path, found: await this.discover([path], settings) });
    const versions = [await version(this.oldPath), await version(this.newPath)] as const;
    const { ScanVersions } = await import('../../services/scan-versions.js');

    return this.withScanHost(settings, { inProcess: true }, async (host, scanner) => {
      const compared = await host.resolve(ScanVersions).run(...versions, this.scanOptions());
      const { before, after, passedOver } = compared;
      if (passedOver.length > 0) warn(`not compared, as it is no part of the skill: ${someOf(passedOver)}`);
      await scanner.record([before, after]);
      for (const scan of [before, after]) this.warnIfUnexamined(scan);
      if (format === 'json') {
        const { diffResult } = await import('../../../core/reports/diff-result.js');
        for (const { target, coverage } of [before, after])
          if (!coverage.complete) warn(`${target}: the scan is incomplete; "svc scan" says why`);
        await output.write(`${jsonText(diffResult(before, after, passedOver), 2)}\n`);
      } else if (format === 'html') {
        const { htmlDiffReport } = await import('../../../core/reports/html/diff-report.js');
        await output.write(htmlDiffReport(compared, await this.basis(host)));
      } else if (format === 'markdown') {
        const { markdownDiffReport } = await import('../../../core/reports/markdown/diff-report.js');
        await output.write(markdownDiffReport(before, after));
      } else {
        const { diffReport } = await import('../../../core/reports/text/diff-report.js');
        await output.write(diffReport(before, after, output.medium, await this.basis(host)));
      }
      return new ExitStatus().add(after.decision).code;
    });
  }
}
