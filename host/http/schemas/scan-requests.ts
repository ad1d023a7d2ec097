import { LABEL_NAME, MAX_LABELS } from '../../../core/findings/labels.js';
import { MAX_SKILLS_A_REQUEST } from '../../services/submit-scans.js';
import { BOOLEAN, LEVEL, NAME, TEXT } from './common.js';
import { SENT_SKILL } from './sent-skill.js';

export const LABELS = {
  type: 'object',
  description: "The caller's own short strings, by which reports can be filtered",
  maxProperties: MAX_LABELS,
  propertyNames: { pattern: LABEL_NAME, title: 'named with up to 64 letters, digits and _.-' },
  additionalProperties: NAME,
} as const;

export const CHOICES = {
  layers: { type: 'array', items: TEXT, maxItems: 64, description: 'Every layer, unless given' },
  use_llm: { type: 'boolean', default: true },
  use_urls: { type: 'boolean', default: true },
  fail_on: { ...LEVEL, description: "The verdict from which the decision is to block; the server's, unless given" },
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
  properties: {
    old_content: TEXT,
    new_content: TEXT,
    old_file_name: { ...NAME, description: 'The same as file_name, unless given' },
    ...COMMON,
  },
} as const;

const VERSION = {
  type: 'object',
  properties: {
    file_name: COMMON.file_name,
    content: { ...TEXT, description: 'The text of the skill file' },
    archive: { ...TEXT, description: 'In place of content: a zip or tar.gz with one skill, in base64' },
  },
} as const;

export const COMPARE_REQUEST = {
  type: 'object',
  required: ['old', 'new'],
  properties: { old: VERSION, new: VERSION, ...CHOICES, labels: LABELS },
} as const;

export const ADDRESS_REQUEST = {
  type: 'object',
  required: ['address'],
  properties: { address: { ...TEXT, maxLength: 4096 }, ...CHOICES, labels: LABELS },
} as const;

export const RECEIPT_QUERY = {
  type: 'object',
  properties: {
    receipt: {
      type: 'string',
      pattern: '^[\\w-]{16,64}$',
      description: 'A new random id, such as a UUID, under which the outcome is kept',
    },
  },
} as const;

export const SKILLS_REQUEST = {
  type: 'object',
  required: ['skills'],
  properties: {
    skills: { type: 'array', items: SENT_SKILL, maxItems: MAX_SKILLS_A_REQUEST },
    ...CHOICES,
    offline: { type: 'boolean', default: false, description: 'Skips every layer that uses the network' },
    labels: LABELS,
    installed: {
      ...BOOLEAN,
      description: "They are in use on the sender's machine, so no other scanner key reads their scans",
    },
    copy: {
      type: 'object',
      description: "How far the sender's copy of this server has come. The answer's `copy` has what lies past that",
      required: ['rules', 'judged_until'],
      properties: {
        rules: TEXT,
        judged_until: { type: 'integer', minimum: 0, maximum: Number.MAX_SAFE_INTEGER - 1 },
        terms: { ...TEXT, default: '' },
        ruled_until: { ...TEXT, default: '' },
      },
    },
  },
} as const;
