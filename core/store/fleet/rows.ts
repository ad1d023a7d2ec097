import { maskedLabels } from '../../findings/masked-scan.js';
import type { Machine, Version } from '../../fleet/records.js';
import { fromColumn, isoTime, toColumn } from '../columns.js';

/** Masked, so that a filter finds a label by the value that was sent. */
export const labelColumns = (labels: Machine['labels']) =>
  Object.entries(maskedLabels(labels)).map(([name, value]) => ({ name: toColumn(name), value: toColumn(value) }));

export interface MachineRow extends Omit<Machine, 'labels'> {
  readonly number: number;
  readonly labels: string;
}

export const machineOf = (row: MachineRow): Machine => ({
  id: row.id,
  name: fromColumn(row.name),
  labels: JSON.parse(row.labels),
  key_id: fromColumn(row.key_id),
  first_seen: isoTime(row.first_seen),
  last_seen: isoTime(row.last_seen),
  partial: Boolean(row.partial),
  component_count: row.component_count,
});

export const VERSION_COLUMNS = [
  'kind',
  'name',
  'version',
  'purl',
  'content_hash',
  'scan_id',
  'verdict',
  'outcome',
  'machine_count',
].map((column) => `fleet_versions.${column}`);

export const versionOf = (row: Version): Version => ({
  ...row,
  name: fromColumn(row.name),
  version: fromColumn(row.version),
  purl: fromColumn(row.purl),
});
