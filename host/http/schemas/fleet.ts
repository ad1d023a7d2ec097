import { MAX_COMPONENTS } from '../../../core/fleet/records.js';
import { LONGEST_LABEL } from '../../../core/skill/sent-skill.js';
import {
  BOOLEAN,
  hex,
  INTEGER,
  KIND,
  listOf,
  NAME,
  OUTCOME,
  record,
  SCOPE,
  TEXT,
  TEXT_OR_NULL,
  TEXTS,
  VERDICT,
} from './common.js';
import { LABELS } from './scan-requests.js';
import { LABEL, PLACE } from './sent-skill.js';

/** A text that was cut to length has an ellipsis more. */
const SHORT = { type: 'string', minLength: 1, maxLength: LONGEST_LABEL + 1 } as const;

export const PUSH = {
  type: 'object',
  required: ['id', 'name', 'components'],
  properties: {
    id: {
      type: 'string',
      pattern: '^[A-Za-z0-9][\\w-]{15,63}$',
      title: '16 to 64 letters, digits, _ and -',
      description: 'Random, and the same at every push',
    },
    name: NAME,
    labels: { ...LABELS, description: 'Those that it has stay, unless given' },
    partial: { ...BOOLEAN, default: false, description: 'Keeps what it had in the places that are not named' },
    components: {
      type: 'array',
      maxItems: MAX_COMPONENTS,
      items: {
        type: 'object',
        required: ['kind', 'name', 'version', 'purl', 'content_hash', 'digest', 'target', 'agents', 'scope'],
        additionalProperties: false,
        properties: {
          kind: KIND,
          name: SHORT,
          version: LABEL,
          purl: LABEL,
          content_hash: hex(64),
          digest: hex(64),
          target: PLACE,
          agents: { type: 'array', items: NAME, maxItems: 64 },
          scope: SCOPE,
        },
      },
    },
  },
} as const;

export const COMPONENT_FILTERS = {
  search: { ...NAME, description: "A part of a component's name, in any letter case" },
  name: { ...SHORT, description: "A component's" },
  kind: KIND,
  version: SHORT,
  content_hash: { type: 'string', pattern: '^[0-9a-fA-F]{64}$', title: '64 hexadecimal digits' },
  host: {
    ...SHORT,
    pattern: '^[^/\\s]+$',
    title: 'a host name, with no slash or space',
    description: 'One that it reaches; `*.example.com` for any below a domain',
  },
  package: {
    ...SHORT,
    description: 'One that it is, starts or installs: a name or a package URL, with or without `@version`',
  },
  verdict: VERDICT,
  outcome: { ...OUTCOME, description: "Of the server's decision" },
} as const;

export const VERSION = record({
  kind: KIND,
  name: TEXT,
  version: TEXT_OR_NULL,
  purl: TEXT_OR_NULL,
  content_hash: TEXT,
  scan_id: TEXT_OR_NULL,
  verdict: { enum: [...VERDICT.enum, null] },
  outcome: { enum: [...OUTCOME.enum, null] },
  machine_count: INTEGER,
});

export const COMPONENT = record({
  kind: KIND,
  name: TEXT,
  machine_count: INTEGER,
  version_count: INTEGER,
  versions: listOf(VERSION),
});

export const MACHINE = record({
  id: TEXT,
  name: TEXT,
  labels: { type: 'object', additionalProperties: TEXT },
  key_id: TEXT_OR_NULL,
  first_seen: TEXT,
  last_seen: TEXT,
  partial: BOOLEAN,
  component_count: INTEGER,
});

const PLACES = listOf(record({ target: TEXT, agents: TEXTS, scope: SCOPE }));

export const MACHINE_WITH = record({
  ...MACHINE.properties,
  components: listOf(record({ ...VERSION.properties, places: PLACES })),
});
