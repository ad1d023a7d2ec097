import { toColumn } from '../columns.js';
import type { ScanColumns } from '../scan-rows.js';

/** The scans in one slice. A place among them has to fit 16 bits. */
export const SLICE = 4096;

/** Insertion times, both included. */
export interface Stretch {
  readonly first: number;
  readonly last: number;
}

/** When its scans were made, which need not be in the order that they were stored. */
export interface Slice extends Stretch {
  readonly earliest: number;
  readonly latest: number;
}

/** One filter's column of a slice. */
export interface Field {
  /** Its distinct values, one on each line and escaped as in any column. */
  readonly terms: string;
  /** For each scan that has a value: its place in the slice, and the value's among the terms. */
  readonly entries: string;
}

export type Timed = Pick<ScanColumns, 'created_at' | 'added'>;

const PLAIN = ['verdict', 'kind', 'key_id', 'risk_score'] as const;
export const SLICED = [...PLAIN, 'added', 'created_at', 'search_name', 'inventory', 'labels'] as const;
type Sliced = Pick<ScanColumns, (typeof SLICED)[number]>;

export const labelField = (name: string) => `label:${toColumn(name)}`;

/** The term of `reader` for a scan that any key may list. Otherwise only its own may. */
export const ANY_READER = '';
export const readerTerm = (keyColumn: string | null) => (keyColumn === null ? null : `key:${keyColumn}`);

function* termsOf(scan: Sliced): Generator<[field: string, term: string | number | null]> {
  for (const column of PLAIN) yield [column, scan[column]];
  yield ['search_name', toColumn(scan.search_name)];
  yield ['reader', scan.inventory === null ? ANY_READER : readerTerm(scan.key_id)];
  for (const [name, value] of Object.entries<string>(JSON.parse(scan.labels))) {
    yield [labelField(name), toColumn(value)];
  }
}

export function fieldsOf(scans: readonly Sliced[]): (Field & { field: string })[] {
  const fields = new Map<string, { terms: Map<string | number, number>; entries: number[] }>();
  for (const [place, scan] of scans.entries()) {
    for (const [name, term] of termsOf(scan)) {
      if (term === null) continue;
      const field = fields.get(name) ?? { terms: new Map(), entries: [] as number[] };
      const number = field.terms.get(term) ?? field.terms.size;
      field.terms.set(term, number);
      field.entries.push(place, number);
      fields.set(name, field);
    }
  }
  return [...fields].map(([field, { terms, entries }]) => {
    const bytes = Buffer.alloc(2 * entries.length);
    for (const [index, number] of entries.entries()) bytes.writeUInt16LE(number, 2 * index);
    return { field, terms: [...terms.keys()].join('\n'), entries: bytes.toString('base64') };
  });
}

function viewOf(base64: string): DataView {
  const { buffer, byteOffset, length } = Buffer.from(base64, 'base64');
  return new DataView(buffer, byteOffset, length);
}

/** A mark for each place in a slice. */
export interface Marked {
  readonly marks: Uint8Array;
  readonly count: number;
}

/** The scans with a term that is accepted, of those that are marked if any are given. */
export function markedBy({ terms, entries }: Field, accepts: (term: string) => boolean, among?: Marked): Marked {
  const accepted = terms.split('\n').map(accepts);
  const view = viewOf(accepted.includes(true) ? entries : '');
  const marks = new Uint8Array(SLICE);
  let count = 0;
  for (let at = 0, end = view.byteLength; at < end; at += 4) {
    const place = view.getUint16(at, true);
    if (!accepted[view.getUint16(at + 2, true)] || among?.marks[place] === 0) continue;
    marks[place] = 1;
    count++;
  }
  return { marks, count };
}

export function timesOf(scans: readonly Timed[]): string {
  const bytes = Buffer.alloc(16 * scans.length);
  for (const [place, { created_at, added }] of scans.entries()) {
    bytes.writeDoubleLE(created_at, 16 * place);
    bytes.writeDoubleLE(added, 16 * place + 8);
  }
  return bytes.toString('base64');
}

export function markedTimes(times: string, { marks }: Marked): Timed[] {
  const view = viewOf(times);
  const found: Timed[] = [];
  for (let place = marks.indexOf(1); place !== -1; place = marks.indexOf(1, place + 1)) {
    found.push({ created_at: view.getFloat64(16 * place, true), added: view.getFloat64(16 * place + 8, true) });
  }
  return found;
}
