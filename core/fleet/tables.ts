import { table } from '../reports/text/table.js';
import { counted } from '../reports/text/wording.js';
import type { Effect, Preview } from './preview.js';
import type { Component, Machine, MachineWith, Version } from './records.js';

const VERSION_HEADINGS = ['Kind', 'Name', 'Version', 'Verdict', 'Content'];

/** The hash is whole, since `svc review` and `--hash` take no less. */
function versionCells({ kind, name, version, content_hash, verdict, outcome }: Version): string[] {
  const result = verdict === null ? 'not scanned' : `${verdict}${outcome === 'block' ? ', blocked' : ''}`;
  return [kind, name, version ?? '', result, content_hash];
}

const listing = (headings: readonly string[], rows: readonly string[][]) =>
  rows.length > 0 ? `${table(headings, rows)}\n` : '';

function machineRows(machines: readonly (Machine & Partial<MachineWith>)[]): string {
  const isAsked = machines.some(({ components }) => components?.length);
  const rows = machines.map(({ name, id, last_seen, partial, component_count, labels, components = [] }) => [
    name,
    id,
    `${last_seen.slice(0, 16)}Z${partial ? ', partial' : ''}`,
    String(component_count),
    Object.entries(labels)
      .map((pair) => pair.join('='))
      .join(' '),
    ...(isAsked ? [components.flatMap(({ places }) => places.map(({ target }) => target)).join(', ')] : []),
  ]);
  return listing(['Machine', 'Id', 'Last push', 'Components', 'Labels', ...(isAsked ? ['Has'] : [])], rows);
}

export const machinesTable = (machines: readonly MachineWith[]): string =>
  `${machineRows(machines)}${counted(machines.length, 'machine')}.\n`;

export function machineText({ components, ...machine }: MachineWith): string {
  const rows = components.flatMap((one) => one.places.map(({ target }) => [...versionCells(one), target]));
  return machineRows([machine]) + table([...VERSION_HEADINGS, 'Target'], rows);
}

export function componentsTable(components: readonly Component[]): string {
  const rows = components.flatMap(({ kind, name, versions, version_count }) => [
    ...versions.map((one) => [...versionCells(one), String(one.machine_count)]),
    ...(version_count > versions.length ? [[kind, name, '', '', `${version_count - versions.length} more`]] : []),
  ]);
  return `${listing([...VERSION_HEADINGS, 'Machines'], rows)}${counted(components.length, 'component')}.\n`;
}

function effectText(deed: string, effect: Effect): string {
  const { versions, machines, scans, version_count, machine_count, scan_count } = effect;
  const why = (rules: readonly string[]) => rules.join(', ') || 'not approved';
  const rows = [
    ...versions.map((one) => [...versionCells(one), String(one.machine_count), why(one.rules)]),
    ...scans.map((one) => [
      one.kind ?? 'skill',
      one.name ?? '',
      '',
      one.verdict,
      one.content_hash,
      '0',
      why(one.rules),
    ]),
  ];
  const isCut = version_count + scan_count > rows.length || machine_count > machines.length;
  const others = scan_count > 0 ? `, and ${scan_count} that no machine has` : '';
  const total = `It would ${deed} ${counted(version_count, 'version')} on ${counted(machine_count, 'machine')}${others}.`;
  const lists = listing([...VERSION_HEADINGS, 'Machines', 'Why'], rows) + machineRows(machines);
  return `${lists}${total}${isCut ? ' Only the first are listed.' : ''}\n`;
}

export const previewText = ({ revision, blocks, frees }: Preview): string =>
  `Against revision ${revision}, which is in force:\n${effectText('block', blocks)}${effectText('stop blocking', frees)}`;
