import { Command, Option } from 'clipanion';
import { EXIT } from '../exit-status.js';
import { Output } from '../output.js';
import { SvcCommand } from './svc-command.js';

export class PluginsNewCommand extends SvcCommand {
  static override paths = [['plugins', 'new']];
  static override usage = Command.Usage({
    description: 'Write a working plugin package, with a test',
    examples: [['Start one in ./acme-policy', '$0 plugins new acme-policy']],
  });

  name = Option.String({ name: 'name' });

  protected async run(): Promise<number> {
    const { writeNewPlugin } = await import('../../services/new-plugin.js');
    const folder = await writeNewPlugin(this.name);
    await new Output().write(
      [
        `Wrote ${folder}. Its layer is in index.js.`,
        `  Test it  cd ${folder} && npm test`,
        `  Try it   svc scan --offline --config ${folder}/svc.config.yaml PATH\n`,
      ].join('\n'),
    );
    return EXIT.passed;
  }
}
