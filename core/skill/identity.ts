import { isFields } from '../fields.js';
import { decodeBytes } from '../text/decode-bytes.js';
import type { Skill } from './skill.js';

const OPENCLAW_KEYS = ['openclaw', 'clawdbot', 'clawdis'];

/** What a skill says about itself, from its frontmatter or a plugin's manifest. */
export function identityOf(fields: unknown): Pick<Skill, 'name' | 'author' | 'description'> {
  const metadata = field(fields, 'metadata');
  const holders = [fields, metadata, ...OPENCLAW_KEYS.map((key) => field(metadata, key))];
  return {
    name: textOf(field(fields, 'name')),
    author: holders.map((holder) => authorOf(field(holder, 'author'))).find((author) => author !== null) ?? null,
    description: textOf(field(fields, 'description')),
  };
}

/** As its frontmatter or its manifest gives it. */
export function versionOf({ kind, entry, files, frontmatter }: Skill): string | null {
  const manifest = hasManifest(kind) ? files.find(({ path }) => path === entry) : undefined;
  const fields = manifest ? manifestOf(decodeBytes(manifest.bytes)) : frontmatter.fields;
  const version = field(fields, 'version') ?? field(field(fields, 'metadata'), 'version');
  return textOf(typeof version === 'number' ? String(version) : version);
}

export const hasManifest = (kind: Skill['kind']): boolean => kind === 'plugin' || kind === 'extension';

export function manifestOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // It costs the plugin only its name: the manifest is still scanned as text.
    return undefined;
  }
}

function field(holder: unknown, key: string): unknown {
  return isFields(holder) ? holder[key] : undefined;
}

function textOf(value: unknown): string | null {
  return typeof value === 'string' ? value.trim() || null : null;
}

function authorOf(value: unknown): string | null {
  const names = [value].flat().map((author) => textOf(author) ?? textOf(field(author, 'name')));
  return names.filter((name) => name !== null).join(', ') || null;
}
