import { Option } from 'clipanion';
import type { Settings } from '../../../config/schema.js';
import type { Scan } from '../../../core/findings/scan.js';
import { InputError } from '../../../core/input-error.js';
import type { Discovery, SkillSource } from '../../../core/skill/discover.js';
import type { Skill } from '../../../core/skill/skill.js';
import type { ScanOptions } from '../../services/scan-skill.js';
import type { Scanner } from '../../services/scanner.js';
import { connectedSources, SERVER_TIMEOUT } from '../connect.js';
import { onlineFlag } from '../flags.js';
import { ProgressBar } from '../progress-bar.js';
import { warn } from '../warn.js';
import { wholeNumber } from '../whole-number.js';
import { ScanningCommand } from './scanning-command.js';

export interface Reviewed {
  readonly skill: Skill;
  readonly scan: Scan;
}

/** What `approve` and `verify` share: both take components as agents load them, and keep each beside its scan. */
export abstract class LockingCommand extends ScanningCommand {
  installed = Option.Boolean('--installed', false, { description: 'Take all that your agents load' });
  online = onlineFlag();
  connect = Option.Boolean('--connect', false, { description: 'Start or contact the MCP servers, for their tools' });
  yes = Option.Boolean('--yes', false, { description: 'Do not ask first' });
  timeout = Option.String('--timeout', {
    description: `With --connect, seconds allowed for one server (default: ${SERVER_TIMEOUT})`,
  });
  targets = Option.Rest({ name: 'path' });

  protected checkFlags(): void {
    if (this.installed && this.targets.length > 0) throw new InputError('invalid', '--installed takes no path');
    if (!this.connect && this.timeout !== undefined) throw new InputError('invalid', '--timeout needs --connect');
  }

  /** The layers are offline, while an address is still downloaded and a remote server still asked. */
  protected override scanOptions(): ScanOptions {
    return { ...super.scanOptions(), offline: !this.online };
  }

  /** A settings file stands for each of its entries, and `FILE#KEY` for one. */
  protected async componentsAt(paths: readonly string[], settings: Settings): Promise<Discovery> {
    const { discovered, merged } = await import('../../../core/skill/discovery.js');
    const parts: Discovery[] = [];
    const others: string[] = [];
    for (const path of new Set(paths)) {
      const sources = await this.loadedFrom(path, settings);
      if (sources.length > 0) parts.push(discovered({ sources }));
      else others.push(path);
    }
    return merged([...parts, await this.discover(others, settings)]);
  }

  protected async loadedFrom(path: string, settings: Settings): Promise<SkillSource[]> {
    const { loadedFrom } = await import('../loaded-from.js');
    return loadedFrom(path, () => this.searchOptions(settings));
  }

  /** Says on stderr which could not be scanned, and leaves those out. */
  protected async *reviewed(
    found: readonly SkillSource[],
    scanner: Scanner,
    settings: Settings,
  ): AsyncGenerator<Reviewed> {
    const timeout = wholeNumber('--timeout', this.timeout, [1, 3600]);
    const asking = { timeout, yes: this.yes, options: this.scanOptions() };
    const sources = this.connect ? await connectedSources(found, scanner, settings, asking) : found;
    const skills = new Map<number, Skill>();
    const keeping = sources.map((source, index) => ({
      ...source,
      load: async () => {
        const skill = await source.load();
        skills.set(index, skill);
        return skill;
      },
    }));
    const progress = new ProgressBar(process.stderr, sources.length);
    let index = 0;
    try {
      for await (const ready of scanner.scanAll(keeping, this.scanOptions())) {
        for (const outcome of ready) {
          const skill = skills.get(index);
          skills.delete(index++);
          if ('failure' in outcome) warn(outcome.failure);
          else if (skill) yield { skill, scan: outcome.scan };
          progress.advance(0);
        }
      }
    } finally {
      progress.erase();
    }
  }
}
