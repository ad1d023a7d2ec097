import { availableParallelism } from 'node:os';
import type { Severity } from '../core/findings/finding.js';
import type { Suppression } from '../core/findings/suppressions.js';
import type { WrittenFeeds } from '../core/intel/feeds/feed.js';
import { type Authority, DEFAULT_FAIL_ON, FAIL_ON } from '../core/policy/decision.js';
import type { Policy } from '../core/policy/policy.js';
import {
  choice,
  decimal,
  FROM_ZERO,
  flag,
  integer,
  list,
  receiving,
  SECONDS,
  type Setting,
  secret,
  text,
  type Values,
} from '../core/schema/setting.js';
import { DEFAULT_LIMITS, type SkillLimits } from '../core/skill/limits.js';
import type { LockPlace } from './lock/place.js';

/** The host's own. A built-in plugin declares its keys itself, and `sections.ts` joins them to these. */
export const SECTIONS = {
  scan: {
    max_file_size: integer('SVC_SCAN_MAX_FILE_SIZE', DEFAULT_LIMITS.maxSkillFileSize, 'Largest skill file, in bytes'),
    max_bundled_file_size: integer(
      'SVC_SCAN_MAX_BUNDLED_FILE_SIZE',
      DEFAULT_LIMITS.maxFileSize,
      'Largest other file of a skill, in bytes',
    ),
    max_bundle_size: integer('SVC_SCAN_MAX_BUNDLE_SIZE', DEFAULT_LIMITS.maxSkillSize, 'Most bytes read for one skill'),
    max_files: integer('SVC_SCAN_MAX_FILES', DEFAULT_LIMITS.maxFiles, 'Most files read for one skill'),
    max_archive_depth: integer(
      'SVC_SCAN_MAX_ARCHIVE_DEPTH',
      DEFAULT_LIMITS.maxArchiveDepth,
      'How deep archives inside archives are opened',
    ),
    max_frontmatter_size: integer(
      'SVC_SCAN_MAX_FRONTMATTER_SIZE',
      DEFAULT_LIMITS.maxFrontmatterSize,
      'Largest frontmatter parsed as YAML, in bytes',
    ),
    layer_timeout: decimal('SVC_SCAN_LAYER_TIMEOUT', 60, 'Seconds that one layer may spend on one skill', SECONDS),
    jobs: integer('SVC_SCAN_JOBS', 0, 'Worker threads that scan; 0 for one on each core', {
      minimum: 0,
      maximum: 1024,
    }),
    worker_memory: integer('SVC_SCAN_WORKER_MEMORY', 512, 'Heap of each worker thread, in MiB', { minimum: 32 }),
    offline: flag('SVC_OFFLINE', 'Skip every layer that uses the network'),
    cache: flag('SVC_CACHE', 'Remember what the offline layers found in unchanged content', true),
    baseline: text('SVC_SCAN_BASELINE', '', 'A file of accepted findings; in a configuration file, relative to it'),
    fail_on: choice('SVC_FAIL_ON', FAIL_ON, DEFAULT_FAIL_ON, 'The verdict from which a skill is blocked'),
  },
  rules: {
    files: list('SVC_RULES_FILES', [], 'YAML files of custom rules'),
  },
  log: {
    level: choice('SVC_LOG_LEVEL', ['DEBUG', 'INFO', 'WARNING', 'ERROR'], 'INFO', 'The least level that is logged'),
    format: choice('SVC_LOG_FORMAT', ['json', 'text'], 'json', 'The form of log lines'),
  },
  crawler: {
    allow_hosts: list('SVC_CRAWLER_ALLOW_HOSTS', [], 'Exceptions to the address guard: host or host:port'),
  },
  registry: {
    id: text('SVC_REGISTRY', 'clawhub', 'The registry that svc crawl asks'),
    url: secret(text('SVC_REGISTRY_URL', '', "The registry's address; empty for its usual one")),
    timeout: decimal('SVC_REGISTRY_TIMEOUT', 60, 'Seconds allowed for one request or download', SECONDS),
    max_wait: decimal('SVC_REGISTRY_MAX_WAIT', 90, 'Most seconds that one request waits for a rate limit', {
      ...SECONDS,
      ...FROM_ZERO,
    }),
    state_dir: text(
      'SVC_REGISTRY_STATE_DIR',
      '',
      'Where sweeps keep their state; empty for svc in $XDG_STATE_HOME or ~/.local/state',
    ),
  },
  github: {
    url: receiving(
      'token',
      text('SVC_GITHUB_URL', 'https://github.com', 'The address of GitHub, or of GitHub Enterprise'),
    ),
    api_url: receiving(
      'token',
      text(
        'SVC_GITHUB_API_URL',
        '',
        'The address of its API; empty for api.github.com, or /api/v3 on any other server',
      ),
    ),
    raw_url: receiving(
      'token',
      text(
        'SVC_GITHUB_RAW_URL',
        '',
        'The address of its raw files; empty for raw.githubusercontent.com, or /raw on any other server',
      ),
    ),
    token: secret(text('SVC_GITHUB_TOKEN', '', 'Opens private repositories; GITHUB_TOKEN sets it too')),
  },
  server: {
    url: secret(text('SVC_SERVER_URL', '', "The team's server, which then scans and holds the intelligence")),
    key: secret(text('SVC_SERVER_KEY', '', 'A key of that server, with the permission scan:create for scans')),
    timeout: decimal(
      'SVC_SERVER_TIMEOUT',
      3,
      'Seconds for its first answer; past them its local copy is used',
      SECONDS,
    ),
    scan_timeout: decimal('SVC_SERVER_SCAN_TIMEOUT', 300, 'Seconds for any later request', SECONDS),
    max_wait: decimal('SVC_SERVER_MAX_WAIT', 90, 'Most seconds that one request waits for a rate limit', {
      ...SECONDS,
      ...FROM_ZERO,
    }),
  },
  db: {
    path: text('SVC_DB_PATH', 'svc.db', 'The SQLite file'),
    url: secret(text('SVC_DATABASE_URL', '', 'A PostgreSQL database, used instead of the file')),
  },
  api: {
    host: text('SVC_API_HOST', '127.0.0.1', 'The address to listen on'),
    port: integer('SVC_API_PORT', 8000, 'The port to listen on; 0 picks a free one', { minimum: 0, maximum: 65_535 }),
    workers: integer('SVC_API_WORKERS', 1, 'Server processes on the one port'),
    keys: secret(list('SVC_API_KEYS', [], 'Keys with the admin role')),
    rate_limit_rpm: integer('SVC_RATE_LIMIT_RPM', 60, 'Requests a minute from one address; 0 for no limit', FROM_ZERO),
    trusted_proxies: integer(
      'SVC_API_TRUSTED_PROXIES',
      0,
      'Proxies in front of the server whose X-Forwarded-For is believed',
      FROM_ZERO,
    ),
    cors_origin: text(
      'SVC_API_CORS_ORIGIN',
      'http://localhost:3000',
      "The one origin whose pages may call the API; `''` in the file for none",
    ),
    max_body_size: integer('SVC_API_MAX_BODY_SIZE', 64 * 1024 * 1024, 'Largest request body, in bytes'),
    body_memory: integer(
      'SVC_API_BODY_MEMORY',
      160 * 1024 * 1024,
      'Most bytes of request bodies held at once; past it the answer is 503',
    ),
    read_timeout: decimal(
      'SVC_API_READ_TIMEOUT',
      15,
      "Seconds allowed for a request's headers, and for its body to fall behind 1 KiB a second",
      SECONDS,
    ),
    queue_size: integer('SVC_API_QUEUE_SIZE', 256, 'Most skills being scanned or waiting; past it the answer is 503'),
    shutdown_timeout: decimal(
      'SVC_API_SHUTDOWN_TIMEOUT',
      30,
      'Seconds that a shutdown waits for requests under way',
      SECONDS,
    ),
  },
  ingest: {
    timeout: decimal('SVC_INGEST_TIMEOUT', 120, 'Seconds allowed to fetch a feed, and again to read it', SECONDS),
  },
  proxy: {
    http: secret(text('SVC_PROXY_HTTP', '', 'The proxy for HTTP addresses')),
    https: secret(text('SVC_PROXY_HTTPS', '', 'The proxy for HTTPS addresses')),
    bypass: list('SVC_PROXY_BYPASS', [], 'Hosts that are reached directly'),
  },
} as const;

export interface PluginEntry {
  /** A built-in's name, a package name or a path. */
  readonly use: string;
  readonly options: Readonly<Record<string, unknown>>;
  readonly enabled: boolean;
  /** The folder that `use` is looked up from. Null stands for the folder that svc is installed in. */
  readonly from: string | null;
}

export type WrittenPluginEntry =
  string | (Pick<PluginEntry, 'use'> & Partial<Pick<PluginEntry, 'options' | 'enabled'>>);

export const PLUGINS: Setting<readonly WrittenPluginEntry[]> = {
  type: 'array',
  env: 'SVC_PLUGINS',
  default: [],
  description: 'Plugins to add to the built-in ones, to give options or to switch off',
  items: {
    type: ['string', 'object'],
    required: ['use'],
    additionalProperties: false,
    properties: { use: { type: 'string' }, options: { type: 'object' }, enabled: { type: 'boolean' } },
  },
};

/** What the system's file asks of a command, beyond the values that it sets. */
export interface SystemHold {
  readonly file: string;
  readonly namesServer: boolean;
  readonly namesDatabase: boolean;
  /** The command judges, and the file sets `policy`, `server` or `scan.fail_on`: nothing local may loosen a scan. */
  readonly governs: boolean;
  /** It governs, and what the user or a project accepts does not count. */
  readonly exclusive: boolean;
}

type Sections = typeof SECTIONS;

export type Settings = { readonly [Name in keyof Sections]: Values<Sections[Name]> } & {
  /** The crawler declares this key. A command reads it too, to say whether links are fetched. */
  readonly crawler: { readonly max_urls: number };
  readonly plugins: readonly PluginEntry[];
  /** `from` is the folder of the file that holds them. */
  readonly suppressions?: readonly (Suppression & { readonly from: string })[];
  readonly severity_overrides?: Readonly<Record<string, Severity>>;
  /** One for each file that has a `policy`. */
  readonly policies?: readonly { readonly authority: Authority; readonly file: string; readonly policy: Policy }[];
  readonly system?: SystemHold;
  /** Those in force for a judging command. */
  readonly locks?: readonly LockPlace[];
  /** Where a judging command remembers results, if it does. */
  readonly resultCache?: string;
  readonly feeds?: WrittenFeeds;
};

/** What one source sets: a file, the environment or the flags. An undefined value sets nothing. */
export type PartialSettings = { readonly [Name in keyof Sections]?: Partial<Values<Sections[Name]>> } & {
  readonly plugins?: readonly WrittenPluginEntry[];
  readonly suppressions?: readonly Suppression[];
  readonly severity_overrides?: Settings['severity_overrides'];
  readonly policy?: Policy;
  readonly feeds?: WrittenFeeds;
};

export function skillLimits({ scan }: Settings): SkillLimits {
  return {
    maxSkillFileSize: scan.max_file_size,
    maxFileSize: scan.max_bundled_file_size,
    maxSkillSize: scan.max_bundle_size,
    maxFiles: scan.max_files,
    maxArchiveDepth: scan.max_archive_depth,
    maxFrontmatterSize: scan.max_frontmatter_size,
  };
}

export function hasSuppressions({ scan, suppressions = [], severity_overrides = {} }: Settings): boolean {
  return scan.baseline !== '' || suppressions.length + Object.keys(severity_overrides).length > 0;
}

export function scanJobs({ scan }: Settings): number {
  return scan.jobs || availableParallelism();
}
