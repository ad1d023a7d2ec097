import { type Fields, isFields } from '../fields.js';
import { parseYaml } from './bounded-yaml.js';
import { DEFAULT_LIMITS } from './limits.js';
import type { Frontmatter } from './skill.js';

const OPENING_FENCE = /^\s*---[ \t]*(?:ya?ml[ \t]*)?(?:\r\n?|\n)/;
const CLOSING_FENCE = /(?<=^|[\r\n])(?:---+|\.\.\.)[ \t]*(?:[\r\n]|$)/;
const KEY_LINE = /^(["']?)([\w$][\w$.-]*)\1[ \t]*:(.*)$/s;
const NESTED_PAIR = /^([ \t]+(?:- +)?[\w-]+:|- +[\w-]+:) +([^\s"'[{|>].*)$/s;

/** Deep enough for `metadata.openclaw.install`. */
const MAX_RECOVERY_DEPTH = 3;

/** Agents load skills that strict YAML rejects, so this never throws: it recovers what it can. */
export function readFrontmatter(text: string, maxSize = DEFAULT_LIMITS.maxFrontmatterSize): Frontmatter {
  const block = findBlock(text);
  if (block === undefined) return { status: 'missing', fields: {} };
  const fits = Buffer.byteLength(block.source) <= maxSize;
  const source = block.source.slice(0, maxSize).replace(/\r\n?/g, '\n');
  const parsed = block.closed && fits ? parseYaml(source) : undefined;
  const valid = parsed === null || isFields(parsed);
  const fields = valid ? (parsed ?? {}) : recoverFields(source.split('\n'), 1);
  const metadata = typeof fields.metadata === 'string' ? parseYaml(fields.metadata) : undefined;
  return { status: valid ? 'valid' : 'invalid', fields: isFields(metadata) ? { ...fields, metadata } : fields };
}

export const frontmatterSource = (text: string): string => findBlock(text)?.source ?? '';

/** In bytes. */
export function frontmatterSize(text: string): number {
  return Buffer.byteLength(frontmatterSource(text));
}

function findBlock(text: string): { source: string; closed: boolean } | undefined {
  const opening = OPENING_FENCE.exec(text);
  if (opening === null) return undefined;
  const rest = text.slice(opening[0].length);
  const closing = rest.search(CLOSING_FENCE);
  if (closing >= 0) return { source: rest.slice(0, closing), closed: true };
  return { source: rest.split(/\n\r?\n|\r\r/, 1)[0] ?? '', closed: false };
}

/** Each key is parsed alone with the lines under it, so one broken value does not lose the others. */
function recoverFields(lines: readonly string[], depth: number): Fields {
  const groups: { key: string; inline: string; below: string[] }[] = [];
  for (const line of lines) {
    const [, quote, key, inline = ''] = KEY_LINE.exec(line) ?? [];
    const last = groups.at(-1);
    const continuesJson = quote && last?.inline.startsWith('{');
    if (key === undefined || continuesJson) last?.below.push(line);
    else groups.push({ key, inline: inline.trim(), below: [] });
  }
  return Object.fromEntries(groups.map(({ key, inline, below }) => [key, recoverValue(key, inline, below, depth)]));
}

function recoverValue(key: string, inline: string, below: readonly string[], depth: number): unknown {
  const under = (lines: readonly string[]) => {
    const parsed = parseYaml([`${key}: ${inline}`, ...lines].join('\n'));
    return isFields(parsed) ? parsed[key] : undefined;
  };
  const asWritten = under(below);
  if (asWritten !== undefined) return asWritten;
  const whole = [inline, ...below].join('\n').trim();
  // At the top of a document, JSON may be indented in any way.
  const json = /^[[{]/.test(whole) ? parseYaml(whole) : undefined;
  if (json !== undefined) return json;
  if (inline !== '') return plainText(inline, below);
  const requoted = under(below.map(requote));
  if (requoted !== undefined) return requoted;
  const nested = depth < MAX_RECOVERY_DEPTH ? recoverFields(dedent(below), depth + 1) : {};
  return Object.keys(nested).length > 0 ? nested : plainText(inline, below);
}

function plainText(inline: string, below: readonly string[]): string {
  const indented = below.filter((line) => /^[ \t]/.test(line)).map((line) => line.trim());
  const text = [inline, ...indented].join(' ').trim();
  return /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text;
}

function requote(line: string): string {
  return line.replace(NESTED_PAIR, (_, key: string, value: string) => `${key} ${JSON.stringify(value.trim())}`);
}

function dedent(lines: readonly string[]): string[] {
  const indent = lines.find((line) => line.trim() !== '')?.match(/^[ \t]*/)?.[0] ?? '';
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
}
