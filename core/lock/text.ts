import { isFields } from '../fields.js';
import { jsonText } from '../reports/json-text.js';
import { comparePaths } from '../skill/member.js';
import { LOCK_VERSION, type LockEntry } from './lock.js';
import { isLock } from './lock.validator.js';
import { ENTRY_FIELDS } from './schema.js';

export const RESTORE = 'The user can restore it from version control or a backup, or delete it and approve again.';

/** `fault` reads on from the file's name, and says how to mend it. */
export type Parsed = { readonly entries: readonly LockEntry[] } | { readonly fault: string };

function whyNoJson(text: string): string {
  if (text.trim() === '') return `it is empty. ${RESTORE}`;
  if (/^(?:<{7}|={7}|>{7})/m.test(text)) {
    return "it holds a merge's conflict markers. The user can keep either side, and approve again what the other added.";
  }
  return `it is cut off, or is not valid JSON. ${RESTORE}`;
}

/** A model may read the fault, so it names only what the format names, and quotes nothing. */
function faultyPart(): string {
  const [{ instancePath = '', params = {} } = {}] = isLock.errors ?? [];
  const [, top, index, field] = `${instancePath}/${params.missingProperty ?? ''}`.split('/');
  return top ? `${top}${index ? `[${index}]` : ''}${field ? `.${field}` : ''}` : 'its outermost object';
}

export function parseLock(text: string): Parsed {
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch {
    return { fault: whyNoJson(text) };
  }
  if (isFields(content) && typeof content.version === 'number' && content.version > LOCK_VERSION) {
    return { fault: `it has format ${content.version}, which a newer svc wrote. The user can upgrade svc.` };
  }
  return isLock(content)
    ? { entries: content.components }
    : { fault: `${faultyPart()} is missing or has the wrong shape. ${RESTORE}` };
}

function block(open: string, lines: readonly string[], close: string, depth: number): string {
  const indent = '  '.repeat(depth);
  return lines.length === 0
    ? open + close
    : `${open}\n${lines.map((line) => `${indent}  ${line}`).join(',\n')}\n${indent}${close}`;
}

const pair = ([key, value]: [string, unknown]) => `${jsonText(key)}: ${jsonText(value)}`;
const inline = (item: unknown) =>
  isFields(item) ? `{ ${Object.entries(item).map(pair).join(', ')} }` : jsonText(item);

function valueText(value: unknown): string {
  if (Array.isArray(value)) return block('[', value.map(inline).sort(comparePaths), ']', 3);
  return isFields(value) ? block('{', Object.entries(value).map(pair).sort(comparePaths), '}', 3) : jsonText(value);
}

function entryText(entry: LockEntry): string {
  const fields = Object.keys(ENTRY_FIELDS).filter((key) => Reflect.get(entry, key) !== undefined);
  return block(
    '{',
    fields.map((key) => `"${key}": ${valueText(Reflect.get(entry, key))}`),
    '}',
    2,
  );
}

/** Sorted, with a line for each act, finding and file, so that a diff shows what an approval adds. */
export function lockText(entries: readonly LockEntry[]): string {
  const components = entries.toSorted((a, b) => comparePaths(a.path, b.path)).map(entryText);
  return `${block('{', [`"version": ${LOCK_VERSION}`, `"components": ${block('[', components, ']', 1)}`], '}', 0)}\n`;
}
