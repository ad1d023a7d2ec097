import { Option } from 'clipanion';
import type { Settings } from '../../../config/schema.js';
import { jsonText } from '../../../core/reports/json-text.js';
import type { Medium } from '../../../core/reports/text/page.js';
import type { PluginRegistry } from '../../runtime/plugin-registry.js';
import { EXIT } from '../exit-status.js';
import { rulesFlag } from '../flags.js';
import { Output } from '../output.js';
import { SharedCommand } from './shared-command.js';
import { choice } from './svc-command.js';

export interface Answer {
  readonly json: unknown;
  text(medium: Medium): string;
}

/** A command that prints something about the loaded plugins. */
export abstract class RegistryCommand extends SharedCommand {
  ruleFiles = rulesFlag();
  format = Option.String('--format', 'text', { description: 'text (default) or json' });

  protected abstract ask(settings: Settings): Promise<Answer>;

  protected async withRegistry<Value>(settings: Settings, use: (registry: PluginRegistry) => Promise<Value>) {
    const { PluginRegistry } = await import('../../runtime/plugin-registry.js');
    return this.withHost(settings, { inProcess: true }, (host) => use(host.resolve(PluginRegistry)));
  }

  protected async run(): Promise<number> {
    const format = choice('--format', this.format, ['text', 'json']);
    const output = new Output();
    const settings = await this.loadSettings([], { rules: { files: this.ruleFiles } });
    const answer = await this.ask(settings);
    await output.write(format === 'json' ? `${jsonText(answer.json, 2)}\n` : answer.text(output.medium));
    return EXIT.passed;
  }
}
