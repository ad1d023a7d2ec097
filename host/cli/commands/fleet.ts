import { Command, Option } from 'clipanion';
import type { Preview } from '../../../core/fleet/preview.js';
import type { Component, ComponentFilter, MachineWith } from '../../../core/fleet/records.js';
import { InputError } from '../../../core/input-error.js';
import { printable } from '../../../core/text/evidence.js';
import type { TeamApi } from '../../services/team-server/team-api.js';
import { labelFlag, labelsFrom } from '../label-flag.js';
import type { Reply } from './service-command.js';
import { type Team, TeamCommand } from './team-command.js';

const tables = () => import('../../../core/fleet/tables.js');

/** By its id, or by a name that only one has. */
async function idOf(server: TeamApi, machine: string): Promise<string> {
  const named = await server.list<MachineWith>(`/fleet/machines?${new URLSearchParams({ machine })}`);
  const ids = named.map(({ id }) => id);
  if (ids.length > 1)
    throw new InputError('conflict', `Several machines have that name. Give an id: ${ids.join(', ')}`);
  return encodeURIComponent(ids[0] ?? machine);
}

/** The server checks the filters. */
abstract class FilteringCommand extends TeamCommand {
  search = Option.String('--search', { description: "A part of a component's name, in any letter case" });
  name = Option.String('--name', { description: 'Its whole name' });
  kind = Option.String('--kind', { description: 'Its kind, such as skill or mcp_server' });
  version = Option.String('--at-version', { description: 'Its version' });
  hash = Option.String('--hash', { description: 'Its content hash' });
  host = Option.String('--host', { description: 'A host that it reaches; *.example.com for any below a domain' });
  package = Option.String('--package', {
    description: 'A package that it is, starts or installs, with or without @version',
  });
  verdict = Option.String('--verdict', { description: 'Its verdict' });
  blocked = Option.Boolean('--blocked', false, { description: 'The server blocks it' });

  protected query(more: Record<string, string | undefined> = {}): URLSearchParams {
    const filter: Record<keyof ComponentFilter, string | undefined> = {
      search: this.search,
      name: this.name,
      kind: this.kind,
      version: this.version,
      content_hash: this.hash,
      host: this.host,
      package: this.package,
      verdict: this.verdict?.toUpperCase(),
      outcome: this.blocked ? 'block' : undefined,
    };
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries({ ...filter, ...more })) if (value !== undefined) query.set(name, value);
    return query;
  }
}

export class FleetMachinesCommand extends FilteringCommand {
  static override paths = [['fleet', 'machines']];
  static override usage = Command.Usage({
    description: "List a team's machines: all, those that have some component, or those gone quiet",
    examples: [
      ['Who runs this package?', '$0 fleet machines --package postmark-mcp@1.0.16'],
      ['Who has not reported for a week?', '$0 fleet machines --quiet-days 7'],
    ],
  });

  quietDays = Option.String('--quiet-days', { description: 'Only machines with no push for this many days' });
  labels = labelFlag('Only machines with this label; repeatable');

  protected async ask({ server }: Team): Promise<Reply> {
    const query = this.query({ quiet_days: this.quietDays });
    for (const pair of Object.entries(labelsFrom(this.labels) ?? {})) query.append('label', pair.join(':'));
    const json = await server.allPages<MachineWith>(`/fleet/machines?${query}`);
    return { json, text: (await tables()).machinesTable(json) };
  }
}

export class FleetComponentsCommand extends FilteringCommand {
  static override paths = [['fleet', 'components']];
  static override usage = Command.Usage({ description: "List what a team's machines have, with versions and counts" });

  protected async ask({ server }: Team): Promise<Reply> {
    const json = await server.allPages<Component>(`/fleet/components?${this.query()}`);
    return { json, text: (await tables()).componentsTable(json) };
  }
}

export class FleetShowCommand extends TeamCommand {
  static override paths = [['fleet', 'show']];
  static override usage = Command.Usage({ description: 'List what one machine has, given its name or id' });

  machine = Option.String({ name: 'machine' });

  protected async ask({ server }: Team): Promise<Reply> {
    const json = await server.get<MachineWith>(`/fleet/machines/${await idOf(server, this.machine)}`, 'components');
    return { json, text: (await tables()).machineText(json) };
  }
}

export class FleetForgetCommand extends TeamCommand {
  static override paths = [['fleet', 'forget']];
  static override usage = Command.Usage({ description: 'Forget a machine, given its name or id' });

  machine = Option.String({ name: 'machine' });

  protected async ask({ server }: Team): Promise<Reply> {
    const id = await idOf(server, this.machine);
    await server.delete(`/fleet/machines/${id}`);
    return { json: { id }, text: `Forgot ${printable(this.machine)}.\n` };
  }
}

export class FleetPreviewCommand extends TeamCommand {
  static override paths = [['fleet', 'preview']];
  static override usage = Command.Usage({
    description: "List what a file's policy would newly block, or stop blocking, in a team",
  });

  file = Option.String({ name: 'file' });

  protected async ask({ server }: Team): Promise<Reply> {
    const { readPolicyFile } = await import('../../../config/file.js');
    const body = { policy: await readPolicyFile(this.file) };
    const json = await server.post<Preview>('/policy/preview?limit=1000', body, 'blocks');
    return { json, text: (await tables()).previewText(json) };
  }
}
