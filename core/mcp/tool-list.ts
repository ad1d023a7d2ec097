import { sha256Of } from '../digest.js';
import { isFields } from '../fields.js';
import { comparePaths } from '../skill/member.js';
import { hashAsReceived } from '../skill/sent-skill.js';
import type { Skill, SkillFile, UnreadFile } from '../skill/skill.js';

/** What a server gives an agent's model to read, as it was sent. */
export interface ToolList {
  readonly instructions?: string;
  readonly tools: readonly unknown[];
}

export const TOOL_LIST = 'tools/list.json';

/** Indenting multiplies a reply's size by its depth. */
const DEEPEST = 64;
const LONGEST = 16 * 2 ** 20;

function ordered(value: unknown, mask: (text: string) => string, depth = 0): unknown {
  if (depth > DEEPEST) throw new Error(`its answer is nested more than ${DEEPEST} deep`);
  if (typeof value === 'string') return mask(value);
  if (Array.isArray(value)) return value.map((item) => ordered(item, mask, depth + 1));
  if (!isFields(value)) return value;
  const keys = Object.keys(value).sort(comparePaths);
  return Object.fromEntries(keys.map((key) => [mask(key), ordered(value[key], mask, depth + 1)]));
}

/** The same text for the same tools, in whatever order and on however many pages they came. */
export function toolListText({ instructions, tools }: ToolList, mask: (text: string) => string): string {
  const sorted = tools
    .map((tool) => ordered(tool, mask))
    .map((tool) => ({ tool, key: JSON.stringify([isFields(tool) && tool.name, tool]) }))
    .sort((a, b) => comparePaths(a.key, b.key))
    .map(({ tool }) => tool);
  const text = JSON.stringify({ instructions: instructions && mask(instructions), tools: sorted }, null, 2);
  if (text.length > LONGEST) throw new Error(`its answer is longer than ${LONGEST} characters once indented`);
  return `${text}\n`;
}

export function withToolList(server: Skill, text: string): Skill {
  if (server.files.some(({ path }) => path === TOOL_LIST)) return unanswered(server, 'a file of its own has this name');
  const bytes = new TextEncoder().encode(text);
  const sha256 = sha256Of(bytes);
  const file: SkillFile = { path: TOOL_LIST, bytes, sha256, type: 'text', carried: true };
  const files = [...server.files, file].sort((a, b) => comparePaths(a.path, b.path));
  return { ...server, files, contentHash: hashAsReceived({ ...server, files }) };
}

const without = (server: Skill, why: Omit<UnreadFile, 'file'>): Skill => ({
  ...server,
  unread: [...server.unread, { file: TOOL_LIST, ...why }],
});

export const unanswered = (server: Skill, cause: string): Skill =>
  without(server, { cause: 'unreadable', reason: `the server could not be asked: ${cause}`, gap: true });

export const unasked = (server: Skill, why: string): Skill =>
  without(server, { cause: 'excluded', reason: `the server was not asked: ${why}`, gap: false });
