import { ROLES } from '../../../core/setup/declaration.js';
import { LONGEST_LABEL, LONGEST_TARGET } from '../../../core/skill/sent-skill.js';
import { UNREAD_CAUSES } from '../../../core/skill/skill.js';
import { BOOLEAN, hex, KIND, listOf, NAME, SCOPE, TEXT, TEXT_OR_NULL } from './common.js';

const MARK = { type: 'boolean', const: true } as const;
const PATH = { type: 'string', minLength: 1 } as const;

export const PLACE = { type: 'string', maxLength: LONGEST_TARGET } as const;
export const LABEL = { ...TEXT_OR_NULL, maxLength: LONGEST_LABEL } as const;

const PLACEMENT = {
  type: 'object',
  required: ['agents', 'scope', 'location', 'root', 'purl', 'version'],
  properties: {
    agents: { type: 'array', items: NAME, maxItems: 64 },
    scope: SCOPE,
    location: PLACE,
    root: PLACE,
    purl: LABEL,
    version: LABEL,
  },
} as const;

const DECLARATIONS = {
  ...listOf({
    type: 'object',
    required: ['key', 'value', 'line', 'role'],
    properties: {
      key: TEXT,
      value: TEXT,
      line: { type: 'integer', minimum: 1, maximum: 2 ** 31 - 1 },
      role: { type: 'string', enum: ROLES },
      trigger: TEXT,
      atStart: BOOLEAN,
      multiline: BOOLEAN,
    },
  }),
  description: 'What a settings file declares, masked, in place of its content',
} as const;

export const SENT_SKILL = {
  type: 'object',
  required: ['target', 'kind', 'entry', 'files', 'unread', 'escapes', 'archives', 'content_hash'],
  properties: {
    target: {
      type: 'string',
      minLength: 1,
      maxLength: LONGEST_TARGET,
      pattern: '^[^\\x00]*$',
      title: 'free of NUL characters',
    },
    kind: KIND,
    placement: PLACEMENT,
    name: { ...LABEL, description: 'Not read for a skill, whose files give it' },
    entry: { ...TEXT_OR_NULL, description: 'The path of the file that an agent loads first' },
    files: listOf({
      type: 'object',
      required: ['path'],
      properties: {
        path: PATH,
        content: { ...TEXT, description: 'In base64' },
        declarations: DECLARATIONS,
        executable: MARK,
        carried: MARK,
      },
    }),
    unread: listOf({
      type: 'object',
      required: ['file', 'cause', 'reason', 'gap'],
      properties: {
        file: TEXT,
        cause: { type: 'string', enum: UNREAD_CAUSES },
        reason: TEXT,
        gap: { ...BOOLEAN, description: 'Whether it makes the scan incomplete' },
        sha256: hex(64),
      },
    }),
    escapes: listOf({
      type: 'object',
      required: ['file', 'kind', 'destination'],
      properties: { file: TEXT, kind: { type: 'string', enum: ['link', 'archive-path'] }, destination: TEXT },
    }),
    links: listOf({ type: 'object', required: ['path', 'to'], properties: { path: PATH, to: TEXT } }),
    archives: listOf({
      type: 'object',
      required: ['md5', 'sha1', 'sha256'],
      properties: { md5: hex(32), sha1: hex(40), sha256: hex(64) },
    }),
    content_hash: hex(64),
  },
} as const;
