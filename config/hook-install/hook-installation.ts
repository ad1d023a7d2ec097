import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256Of } from '../../core/digest.js';
import { InputError } from '../../core/input-error.js';
import type { GateObject } from '../../core/setup/gate.js';
import { type Installed, withHook, withoutHook } from '../../core/setup/hook-install/edit-settings.js';
import type { Earlier } from '../../core/setup/hook-install/merge-entries.js';
import { causeOf } from '../../core/skill/member.js';
import { stateFolder } from '../environment.js';
import { type GatedAgent, hookEntries } from '../hook-entries.js';
import { behindLinks, readSettings, settingsFileOf, writeSettings } from './settings-file.js';

interface InstallRecord {
  /** There was no file. */
  readonly created?: boolean;
  readonly earlier?: Earlier;
}

export interface Installation extends Pick<Installed, 'replaced' | 'lostFlags' | 'obstacle'> {
  readonly changed: boolean;
}

/** Without its record svc's entries still come out, and only an empty map or file may differ from before. */
function readRecord(file: string): InstallRecord {
  try {
    const { created, earlier } = JSON.parse(readFileSync(file, 'utf8'));
    return { created: created === true, earlier: { ...earlier } };
  } catch {
    return {};
  }
}

/** The hook in one agent's user settings. */
export class HookInstallation {
  readonly file: string;
  private readonly recordFile: string;

  constructor(
    private readonly agent: GatedAgent,
    private readonly dryRun: boolean,
  ) {
    this.file = settingsFileOf(agent);
    this.recordFile = join(stateFolder(), 'hooks', `${sha256Of(`${agent.id}:${this.file}`)}.json`);
  }

  install(entries: GateObject): Installation {
    return this.editing((file, text, record) => {
      const edited = withHook(text ?? '', this.agent.gate.settings, entries, record.earlier);
      const changed = edited.text !== text;
      if (changed && !this.dryRun) {
        const created = edited.replaced ? record.created : text === undefined;
        this.saveRecord({ created, earlier: edited.earlier });
        writeSettings(file, edited.text);
      }
      return { changed, replaced: edited.replaced, lostFlags: edited.lostFlags, obstacle: edited.obstacle };
    });
  }

  /** False if the hook was not there. */
  uninstall(): boolean {
    return this.editing((file, text = '', { created, earlier }) => {
      const edited = withoutHook(text, this.agent.gate.settings, hookEntries(this.agent, []), earlier);
      if (edited === text) return false;
      if (this.dryRun) return true;
      if (created && edited === '') rmSync(file);
      else writeSettings(file, edited);
      rmSync(this.recordFile, { force: true });
      return true;
    });
  }

  private saveRecord(record: InstallRecord): void {
    try {
      writeSettings(this.recordFile, `${JSON.stringify(record)}\n`);
    } catch (error) {
      throw new Error(`${this.recordFile} cannot be written: ${causeOf(error)}`, { cause: error });
    }
  }

  private editing<Value>(edit: (file: string, text: string | undefined, record: InstallRecord) => Value): Value {
    try {
      const file = behindLinks(this.file);
      return edit(file, readSettings(file), readRecord(this.recordFile));
    } catch (error) {
      throw new InputError('invalid', `${this.file} is left as it was: ${causeOf(error)}`, { cause: error });
    }
  }
}
