import type { Budget } from '../budget.js';
import { fromHex, withPlainNames } from './tokens.js';

export interface PdfObject {
  readonly id: number;
  /** All of it that is not its stream, as written. */
  readonly syntax: string;
  /** The same with its names in plain letters, for searching. */
  readonly names: string;
  readonly packed?: Buffer;
}

const OPENING = /(?<!\d)(\d{1,10})\s{1,9}\d{1,5}\s{1,9}obj\b/g;
const BODY_END = /(?<=>>\s{0,20})stream(?:\r\n?|\n)?|endobj|$/g;
const FILTER = /\/(\w{1,20}Decode|Fl|A85|AHx|LZW|RL)\b/g;
const MAX_FILTERS = 4;
const MAX_OBJECTS = 200_000;

function fromAscii85(packed: Buffer): Buffer {
  const [body = ''] = packed.toString('latin1').split('~>', 1);
  const digits = body.replace(/^<~|[^!-uz]/g, '').replaceAll('z', '!!!!!');
  const bytes = Buffer.alloc(Math.ceil(digits.length / 5) * 4);
  for (let at = 0; at < digits.length; at += 5) {
    let group = 0;
    for (let digit = at; digit < at + 5; digit++) group = group * 85 + (digits.charCodeAt(digit) || 117) - 33;
    bytes.writeUInt32BE(group >>> 0, (at / 5) * 4);
  }
  return bytes.subarray(0, Math.floor((digits.length * 4) / 5));
}

function unfilter(bytes: Buffer, filter: string, budget: Budget): Buffer {
  if (filter.startsWith('Fl')) return budget.inflate(bytes);
  if (/^A(?:SCII)?85/.test(filter) && budget.spend(4 * bytes.length)) return fromAscii85(bytes);
  if (/^A(?:SCII)?H/.test(filter)) return fromHex(bytes.toString('latin1'));
  budget.exhausted = true;
  return Buffer.alloc(0);
}

export function streamOf({ names, packed }: PdfObject, budget: Budget): Buffer {
  if (!packed || !budget.spend(packed.length + names.length)) return Buffer.alloc(0);
  const filters = [...names.matchAll(FILTER)].slice(0, MAX_FILTERS);
  return filters.reduce((bytes, [, filter = '']) => unfilter(bytes, filter, budget), packed);
}

/** An object stream starts with the number and the offset of each object in it. */
function* packedObjects(holder: PdfObject, budget: Budget): Generator<PdfObject> {
  const content = streamOf(holder, budget).toString('latin1');
  const first = Number(/\/First\s+(\d+)/.exec(holder.names)?.[1] ?? 0);
  const index = content.slice(0, first).trim().split(/\s+/, MAX_OBJECTS).map(Number);
  for (let at = 0; at + 1 < index.length; at += 2) {
    const syntax = content.slice(first + (index[at + 1] ?? 0), first + (index[at + 3] ?? content.length));
    if (!budget.spend(syntax.length)) return;
    yield { id: index[at] ?? 0, syntax, names: withPlainNames(syntax) };
  }
}

/** Found by their markers and not by the cross-reference table, so replaced and unlisted objects are read too. */
export function pdfObjects(bytes: Buffer, budget: Budget): PdfObject[] {
  const latin1 = bytes.toString('latin1');
  const objects: PdfObject[] = [];
  const [openings, ends] = [new RegExp(OPENING), new RegExp(BODY_END)];
  for (let found = openings.exec(latin1); found; found = openings.exec(latin1)) {
    ends.lastIndex = openings.lastIndex;
    const ending = ends.exec(latin1);
    const syntax = latin1.slice(openings.lastIndex, ending?.index);
    const hasStream = ending?.[0].startsWith('stream');
    const end = hasStream ? latin1.indexOf('endstream', ends.lastIndex) : ends.lastIndex;
    openings.lastIndex = end === -1 ? latin1.length : end;
    const packed = hasStream ? bytes.subarray(ends.lastIndex, openings.lastIndex) : undefined;
    const object = { id: Number(found[1]), syntax, names: withPlainNames(syntax), packed };
    objects.push(object);
    if (/\/ObjStm\b/.test(object.names)) for (const inner of packedObjects(object, budget)) objects.push(inner);
    if (objects.length > MAX_OBJECTS) {
      budget.exhausted = true;
      break;
    }
  }
  return objects;
}
