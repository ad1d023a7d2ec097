import { dirname } from 'node:path';
import { Option } from 'clipanion';
import { jsonText } from '../../../core/reports/json-text.js';
import type { Medium } from '../../../core/reports/text/page.js';
import { DEFAULT_LIMITS } from '../../../core/skill/limits.js';
import type { PluginRegistry } from '../../runtime/plugin-registry.js';
import { EXIT } from '../exit-status.js';
import { Output } from '../output.js';
import { rulesFlag } from '../rules-flag.js';
import { choice, SvcCommand } from './svc-command.js';

export interface Answer {
  readonly json: unknown;
  text(medium: Medium): string;
}

/** A command that prints something about the loaded plugins. */
export abstract class RegistryCommand extends SvcCommand {
  ruleFiles = rulesFlag();
  format = Option.String('--format', 'text', { description: 'text (default) or json' });

  protected abstract ask(registry: PluginRegistry): Promise<Answer>;

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json']);
    const output = new Output();
    const { PluginRegistry } = await import('../../runtime/plugin-registry.js');
    const settings = await this.loadSettings(await this.presumedTargets(), { rules: { files: this.ruleFiles } });
    const answer = await this.withHost(settings, { inProcess: true }, (host) => this.ask(host.resolve(PluginRegistry)));
    await output.write(format === 'json' ? `${jsonText(answer.json, 2)}\n` : answer.text(output.medium));
    return EXIT.passed;
  }

  /** People ask about a rule where they have just run `svc scan .`, so a folder of skills is trusted no more than then. */
  private async presumedTargets(): Promise<string[]> {
    const { loadSettings } = await import('../../../config/load.js');
    const { file } = await loadSettings({ configFile: this.configFile, targets: [] });
    if (file === null || dirname(file) !== process.cwd()) return [];
    const { discover } = await import('../../../core/skill/discover.js');
    const { sources, errors } = await discover(['.'], { limits: DEFAULT_LIMITS, exclude: [] });
    return sources.length > 0 || errors.some(({ fault }) => fault !== 'missing') ? ['.'] : [];
  }
}
