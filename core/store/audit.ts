import { maskSecrets, shorten } from '../text/evidence.js';
import { MASK } from '../text/secrets/values.js';
import { fromColumn, isoTime, toColumn } from './columns.js';
import type { Database } from './database.js';
import { GroupCommit } from './group-commit.js';
import { countOf, equalTo, orMentioning, type Page, type Paging } from './rows.js';

export interface AuditEvent {
  /** The id of the key that acted. */
  readonly actor: string | null;
  readonly action: string;
  readonly resource: string | null;
  readonly outcome: string;
  readonly ip: string | null;
  readonly request_id: string | null;
  /** The names that the key and the thing had then. */
  readonly actor_name?: string | null;
  readonly resource_name?: string | null;
  readonly changes?: { readonly old: unknown; readonly new: unknown } | null;
}

export interface AuditEntry extends AuditEvent {
  readonly id: number;
  /** ISO 8601. */
  readonly timestamp: string;
}

export interface AuditFilter {
  /** A key's id or name. */
  readonly actor?: string;
  readonly action?: string;
  readonly outcome?: string;
  /** A part of the path or of the name, in any letter case. */
  readonly resource?: string;
  /** Epoch milliseconds. `until` itself is left out. */
  readonly since?: number;
  readonly until?: number;
}

const LONGEST_VALUE = 4096;
const FIELDS = ['actor', 'action', 'resource', 'outcome', 'ip', 'request_id', 'actor_name', 'resource_name'] as const;

const converted = (event: Omit<AuditEvent, 'changes'>, convert: (text: string | null) => string | null) =>
  Object.fromEntries(FIELDS.map((field) => [field, convert(event[field] ?? null)]));

export class AuditRepository {
  private readonly entries = new GroupCommit<object>((rows) =>
    this.database.write((trx) => this.database.insert(trx, 'audit', rows)),
  );

  constructor(private readonly database: Database) {}

  /** `keys` are those of the settings, which have no shape to be known by. */
  async append(event: AuditEvent, keys: readonly string[] = []): Promise<void> {
    const masked = (text: string) => maskSecrets(text.replace(/\S+/g, (word) => (keys.includes(word) ? MASK : word)));
    const kept = (_: string, value: unknown) =>
      typeof value === 'string' ? shorten(masked(value), LONGEST_VALUE) : value;
    await this.entries.add({
      timestamp: Date.now(),
      ...converted(event, (text) => toColumn(text && masked(text))),
      changes: event.changes ? JSON.stringify(event.changes, kept) : null,
    });
  }

  /** Newest first. */
  list(filter: AuditFilter & Paging): Promise<Page<AuditEntry>> {
    const { limit, offset, actor, action, outcome, resource, since, until } = filter;
    return this.database.read(async (db) => {
      const matching = db('audit').where(equalTo({ action, outcome }));
      if (actor) matching.where((any) => any.where(equalTo({ actor })).orWhere(equalTo({ actor_name: actor })));
      if (resource) matching.where((any) => orMentioning(any, ['resource', 'resource_name'], resource));
      if (since !== undefined) matching.where('timestamp', '>=', since);
      if (until !== undefined) matching.where('timestamp', '<', until);
      const total = await countOf(matching);
      const rows: (Omit<AuditEntry, 'changes'> & { changes: string | null })[] =
        offset < total ? await matching.orderBy('id', 'desc').limit(limit).offset(offset) : [];
      return {
        total,
        rows: rows.map((row) => ({
          ...row,
          ...converted(row, fromColumn),
          changes: JSON.parse(row.changes ?? 'null'),
          id: Number(row.id),
          timestamp: isoTime(row.timestamp),
        })),
      };
    });
  }
}
