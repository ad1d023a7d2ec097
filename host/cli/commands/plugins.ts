import { Command } from 'clipanion';
import type { Medium } from '../../../core/reports/text/page.js';
import type { PluginRegistry, Provision } from '../../runtime/plugin-registry.js';
import { type Answer, RegistryCommand } from './registry-command.js';

const NOUNS: Record<Provision['kind'], string> = {
  layers: 'Layer',
  importers: 'Importer',
  exporters: 'Exporter',
  notifiers: 'Notifier',
  schedulers: 'Scheduler',
  registries: 'Registry',
};

function fieldOf({ kind, id, replacedBy }: Provision): [string, string] {
  return [NOUNS[kind], replacedBy === null ? id : `${id} (replaced by ${replacedBy})`];
}

export class PluginsCommand extends RegistryCommand {
  static override paths = [['plugins']];
  static override usage = Command.Usage({
    description: 'List the loaded plugins and what each provides',
    examples: [['See what a configuration loads', '$0 plugins --config svc.config.yaml']],
  });

  protected async ask(registry: PluginRegistry): Promise<Answer> {
    const { Page, styled } = await import('../../../core/reports/text/page.js');
    const plugins = registry.plugins();
    const pages = (medium: Medium) =>
      plugins.map(({ name, origin, description, provides }) => {
        const page = new Page(medium).line(styled('bold', name), styled('dim', `  ${origin}`));
        if (description) page.paragraph(['  '], description);
        return page.fields('  ', provides.map(fieldOf));
      });
    const json = plugins.map(({ provides, ...plugin }) => ({
      ...plugin,
      provides: provides.map(({ replacedBy, ...provision }) => ({ ...provision, replaced_by: replacedBy })),
    }));
    return { json, text: (medium) => pages(medium).join('\n') };
  }
}
