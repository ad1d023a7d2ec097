import { join, parse, resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { agentVariables, configFolder } from '../../../config/environment.js';
import type { LockRequest } from '../../../config/lock/find.js';
import { type Settings, skillLimits } from '../../../config/schema.js';
import { InputError } from '../../../core/input-error.js';
import type { Catalog } from '../../../core/setup/catalog.js';
import type { Gate } from '../../../core/setup/gate.js';
import { printable } from '../../../core/text/evidence.js';
import { onlineFlag } from '../flags.js';
import type { Demand, Reading, Start } from '../hook/demands.js';
import type { FailClosed } from '../hook/fail-closed.js';
import type { Lookup } from '../hook/lookup.js';
import { MOVED_INTO_PROJECT, notScanned, reasonAgainst, serverNotSaved, warningsOn } from '../hook/reasons.js';
import { warn } from '../warn.js';
import { ScanningCommand } from './scanning-command.js';

/** No agent waits longer than 600 s, and then it goes on. */
const LONGEST_TIMEOUT = 590;

export class HookCommand extends ScanningCommand {
  static override paths = [['hook']];
  static override usage = Command.Usage({
    description: 'Block what is flagged before an agent loads it',
    details: `
      Reads an agent's event from standard input, and scans everything that it could be about to load: a skill, a command, a subagent, an MCP server or the project's set-up. It is offline unless given \`--online\`. Its settings are its flags and the user's and system's configuration files: never the project's, and no variables.

      It blocks what is flagged, an incomplete scan, a skill that it cannot find, and on any fault. An event that loads nothing passes. The answer is in the agent's own form, which for most is status 2 to block, and 0 in silence to pass.
    `,
    examples: [["Put the hook into your agents' settings", '$0 hook install']],
  });

  agent = Option.String('--agent', 'claude-code', { description: 'The agent that calls; claude-code by default' });
  online = onlineFlag();
  timeout = Option.String('--timeout', '30', { description: 'Block after this many seconds; 30 by default' });
  serverUrl = Option.String('--server', { description: "Scan on the team's server at this address" });
  allowed = Option.Array('--allow', [], { description: 'Let this name pass when it has no files; repeatable' });
  moreFolders = Option.Array('--skills', [], { description: 'Look in this folder too; repeatable' });
  moved = Option.Array('--moved', [], {
    description: "Look also where this value of a variable moves the agent's folder; repeatable",
  });

  /** Its lock counts once it is trusted. Nothing else is taken from there. */
  private project: string | undefined;

  protected override lockRequest(): LockRequest {
    return { named: this.lock, project: this.project };
  }

  protected async run(): Promise<number> {
    const seconds = Number(this.timeout);
    if (!(seconds > 0 && seconds <= LONGEST_TIMEOUT)) {
      throw new InputError('invalid', `--timeout takes seconds, up to ${LONGEST_TIMEOUT}; not "${this.timeout}"`);
    }
    const { FailClosed } = await import('../hook/fail-closed.js');
    const door = new FailClosed(seconds);
    try {
      const objection = await this.objection(door, { cwd: process.cwd(), env: agentVariables() });
      return objection === undefined ? door.pass() : door.block(objection);
    } catch (error) {
      // An input error here is about the event or the settings. Any other message may name a skill's files.
      return door.block(error instanceof InputError ? printable(error.message) : notScanned(door.subject));
    } finally {
      await door.watching;
    }
  }

  private async objection(door: FailClosed, start: Start): Promise<string | undefined> {
    const { builtInGate } = await import('../hook/built-in-gate.js');
    // The settings may be broken, or bring another gate. Until they are read, this one says how to answer.
    const builtIn = await builtInGate(this.agent);
    door.answers = builtIn ?? {};
    const { AgentEvent } = await import('../hook/event.js');
    const { readThrough } = await import('../hook/demands.js');
    const event = await AgentEvent.read(process.stdin);
    const read = (gate: Gate): Reading => {
      const reading = readThrough(gate, event, start);
      door.answers = reading.answers;
      door.subject = reading.demands[0]?.subject ?? door.subject;
      return reading;
    };
    const first = builtIn && read(builtIn);
    const isIdle = first?.demands.length === 0;

    const cwd = first?.projects[0] ?? resolve(event.text('cwd') ?? '.');
    const { settings, expectsServer } = await this.ownSettings(cwd).catch((error: unknown) => {
      if (isIdle) return { settings: undefined, expectsServer: false };
      throw error;
    });
    if (settings === undefined || (isIdle && settings.plugins.length === 0)) return undefined;

    const { loadCatalog } = await import('../../runtime/catalog.js');
    const catalog = await loadCatalog(settings, start.env);
    const gate = this.gateIn(catalog);
    const { demands, projects } = first && settings.plugins.length === 0 ? first : read(gate);
    if (demands.length === 0) return undefined;
    if (expectsServer && !this.noServer && !settings.server.url) return serverNotSaved(await this.userFile());

    const { Lookup } = await import('../hook/lookup.js');
    const lookup = new Lookup({
      agent: this.agent,
      gate,
      event,
      projects,
      catalogs: this.moved.length > 0 ? [catalog, await loadCatalog(settings, this.withMoved(start))] : [catalog],
      folders: this.moreFolders.map((folder) => resolve(cwd, folder)),
      allowed: this.allowed,
      search: { limits: skillLimits(settings), exclude: this.exclude, catalog, locks: settings.locks },
    });
    return this.judge(demands, lookup, settings, door);
  }

  private async ownSettings(cwd: string): Promise<{ settings: Settings; expectsServer: boolean }> {
    const { confineEnvironment } = await import('../../../config/hook-environment.js');
    const { expectsServer, movedConfiguration, movedDatabase } = confineEnvironment(cwd);
    // They may be the user's after all, and then a scan without them would be too lenient.
    if (movedDatabase || (movedConfiguration && !this.configFile)) throw new InputError('invalid', MOVED_INTO_PROJECT);
    // No relative path, in a flag or a file, may lead into the project.
    process.chdir(parse(process.cwd()).root);
    this.project = cwd;
    this.offline ||= !this.online;
    const settings = await this.scanSettings([], { log: { level: 'ERROR' }, server: { url: this.serverUrl } });
    return { settings, expectsServer };
  }

  private gateIn({ catalogers }: Catalog): Gate {
    const gate = catalogers.get(this.agent)?.gate;
    if (gate) return gate;
    const gated = [...catalogers].flatMap(([id, cataloger]) => (cataloger.gate ? id : []));
    throw new InputError('invalid', `--agent takes ${gated.join(', ')}; not "${this.agent}"`);
  }

  private withMoved({ env }: Start): Start['env'] {
    const pairs = this.moved.map((pair) => {
      const [, name, path] = /^(\w+)=(.+)$/s.exec(pair) ?? [];
      if (name === undefined) throw new InputError('invalid', `--moved takes NAME=PATH; not "${pair}"`);
      return [name, path];
    });
    return { ...env, ...Object.fromEntries(pairs) };
  }

  private async userFile(): Promise<string> {
    const { configurationIn, OWN_PLACES } = await import('../../../config/search.js');
    return this.configFile || (configurationIn(configFolder(), OWN_PLACES) ?? join(configFolder(), 'config.yaml'));
  }

  private async judge(demands: readonly Demand[], lookup: Lookup, settings: Settings, door: FailClosed) {
    const wanted = await lookup.sourcesOf(demands);
    if (wanted.size === 0) return undefined;
    this.inUse = true;
    return this.withScanHost(settings, { inProcess: true, hurried: true }, async (_, scanner) => {
      const warnings = new Set<string>();
      for (const [subject, sources] of wanted) {
        door.subject = subject;
        for await (const ready of scanner.scanAll(sources, this.scanOptions())) {
          for (const outcome of ready) {
            if ('failure' in outcome) return notScanned(subject);
            const { scan } = outcome;
            const isBlocked = scan.decision.outcome === 'block';
            // These are scanned at every prompt or call, and would bury the other scans.
            if (isBlocked || (subject !== 'project' && subject !== 'server')) await scanner.record([scan]);
            if (isBlocked) return reasonAgainst(scan, subject);
            for (const warning of warningsOn(scan, subject)) warnings.add(warning);
          }
        }
      }
      for (const warning of warnings) warn(warning);
      return undefined;
    });
  }
}
