import { Command, Option } from 'clipanion';
import type { PartialSettings, Settings } from '../../../config/schema.js';
import { InputError } from '../../../core/input-error.js';
import type { Host, HostOptions } from '../../runtime/host.js';
import { EXIT } from '../exit-status.js';
import { warn } from '../warn.js';

/** `value`, if the flag takes it. */
export function choice<const Choice extends string>(flag: string, value: string, choices: readonly Choice[]): Choice {
  const chosen = choices.find((candidate) => candidate === value.toLowerCase());
  if (chosen === undefined) throw new InputError('invalid', `${flag} takes ${choices.join(', ')}; not "${value}"`);
  return chosen;
}

/** What every command shares: its configuration, and one line instead of a stack trace when it fails. */
export abstract class SvcCommand extends Command {
  configFile = Option.String('--config', { description: 'Read settings and plugins from this file' });

  protected abstract run(): Promise<number>;

  async execute(): Promise<number> {
    try {
      return await this.run();
    } catch (error) {
      warn(error);
      return EXIT.unusable;
    }
  }

  /** A configuration that lies with one of the `targets` is not trusted. */
  protected async loadSettings(targets: readonly string[], overrides?: PartialSettings): Promise<Settings> {
    const { loadSettings } = await import('../../../config/load.js');
    const { settings, notices } = await loadSettings({ configFile: this.configFile, targets, overrides });
    for (const notice of notices) warn(notice);
    return settings;
  }

  protected async withHost<Value>(
    settings: Settings,
    options: HostOptions,
    use: (host: Host) => Promise<Value>,
  ): Promise<Value> {
    if (settings.suppressions) {
      for (const notice of (await import('../../../config/policy.js')).expiryNotices(settings)) warn(notice);
    }
    const { openHost } = await import('../../runtime/host.js');
    const host = await openHost(settings, options);
    try {
      return await use(host);
    } finally {
      await host.close();
    }
  }
}
