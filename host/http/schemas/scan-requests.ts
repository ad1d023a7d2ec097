import { MAX_SKILLS_A_REQUEST } from '../../services/submit-scans.js';
import { NAME, TEXT } from './common.js';

export const LABELS = {
  type: 'object',
  description: "The caller's own short strings, by which reports can be filtered",
  maxProperties: 16,
  propertyNames: { pattern: '^[A-Za-z0-9][\\w.-]{0,63}$' },
  additionalProperties: NAME,
} as const;

export const CHOICES = {
  layers: { type: 'array', items: TEXT, maxItems: 64, description: 'Every layer, unless given' },
  use_llm: { type: 'boolean', default: true },
  use_urls: { type: 'boolean', default: true },
} as const;

const COMMON = { file_name: { ...NAME, default: 'SKILL.md' }, ...CHOICES, labels: LABELS } as const;

const BUNDLED_FILE = {
  type: 'object',
  required: ['path', 'content'],
  properties: {
    path: { type: 'string', minLength: 1, maxLength: 1024 },
    content: TEXT,
    encoding: { type: 'string', enum: ['utf8', 'utf-8', 'base64'], default: 'utf8' },
  },
} as const;

export const SCAN_REQUEST = {
  type: 'object',
  required: ['content'],
  properties: {
    content: { ...TEXT, description: 'The text of the skill file' },
    files: { type: 'array', items: BUNDLED_FILE, description: 'The files beside it' },
    ...COMMON,
  },
} as const;

export const BATCH_REQUEST = {
  type: 'object',
  required: ['skills'],
  properties: { skills: { type: 'array', items: SCAN_REQUEST, maxItems: MAX_SKILLS_A_REQUEST } },
} as const;

export const DIFF_REQUEST = {
  type: 'object',
  required: ['old_content', 'new_content'],
  properties: { old_content: TEXT, new_content: TEXT, ...COMMON },
} as const;
