import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import type { RulingsUpdate } from '../team/copy.js';
import type { RulingRecord, Signed } from '../team/review.js';
import { keysOf, type Ruling, type RulingKind } from '../team/ruling.js';
import { toColumn } from './columns.js';
import type { Database } from './database.js';
import { closeReviews } from './reviews.js';
import { countOf, equalTo, LISTED, nextPosition, type Page, type Paging } from './rows.js';
import { searchRecords } from './search-records.js';

const CHANGES_AN_ANSWER = 2000;
const BYTES_AN_ANSWER = 4 * 2 ** 20;

export interface RulingFilter {
  readonly kind?: RulingKind;
  readonly content_hash?: string;
  readonly fingerprint?: string;
  readonly revoked?: boolean;
  /** A part of the component's name or hash, of the reason, or of the name of whoever ruled. */
  readonly search?: string;
}

const recordOf = ({ record }: { record: string }): RulingRecord => JSON.parse(record);

const searched = (one: RulingRecord) => [one.name, one.content_hash, one.reason, one.created_by.name];

async function noteChange(trx: Knex, ruling: string): Promise<number> {
  const position = await nextPosition(trx, 'ruling_changes');
  await trx('ruling_changes').insert({ position, mark: randomUUID(), ruling });
  return position;
}

async function revoke(trx: Knex, before: RulingRecord, revoked: Signed): Promise<void> {
  const { id } = before;
  await trx('rulings')
    .where({ id })
    .update({ revoked: true, record: JSON.stringify({ ...before, revoked }) });
  await trx('ruling_keys').where({ ruling: id }).delete();
  await noteChange(trx, id);
}

/** Approvals, bans and accepted findings. Writers take turns, so changes are numbered in the order that they commit. */
export class RulingRepository {
  constructor(private readonly database: Database) {}

  /** It takes the place of one of its kind on the same subject, which is returned, and closes that content's review. */
  add(ruling: Ruling, record: RulingRecord): Promise<RulingRecord | undefined> {
    const { id, kind, content_hash, fingerprint, reason, created_by, created_at: at } = record;
    const subject = { kind, content_hash, fingerprint, revoked: false };
    return this.database.write(async (trx) => {
      const [earlier] = (await trx('rulings').where(subject).select('record')).map(recordOf);
      if (earlier) await revoke(trx, earlier, { ...created_by, at, reason: `Replaced by ${id}` });
      const position = await nextPosition(trx, 'rulings');
      const texts = { record: JSON.stringify(record), ruling: JSON.stringify(ruling) };
      await trx('rulings').insert({ id, position, ...subject, ...texts });
      await trx('ruling_keys').insert(keysOf(ruling).map((key) => ({ key, ruling: id })));
      await noteChange(trx, id);
      if (kind !== 'acceptance') {
        const open = trx('reviews').whereIn('content_hash', ruling.hashes);
        await closeReviews(open, kind === 'ban' ? 'banned' : 'approved', { ...created_by, at, reason });
      }
      return earlier;
    }, 'rulings');
  }

  /** Gives it as it was. One that is revoked already stays as it is. */
  revoke(id: string, revoked: Signed): Promise<RulingRecord | undefined> {
    return this.database.write(async (trx) => {
      const [before] = (await trx('rulings').where('id', toColumn(id)).select('record')).map(recordOf);
      if (before?.revoked === null) await revoke(trx, before, revoked);
      return before;
    }, 'rulings');
  }

  async get(id: string): Promise<RulingRecord | undefined> {
    const sql = 'select record from rulings where id = ?';
    return (await this.database.select<{ record: string }>(sql, [toColumn(id)])).map(recordOf)[0];
  }

  /** Newest first. */
  list({ limit, offset, revoked = false, ...filter }: RulingFilter & Paging): Promise<Page<RulingRecord>> {
    const { kind, content_hash, fingerprint, search } = filter;
    return this.database.read(async (db) => {
      const matching = db('rulings').where({ ...equalTo({ kind, content_hash, fingerprint }), revoked });
      await searchRecords(db, matching, 'record', search, searched);
      const total = await countOf(matching);
      const rows = await matching.orderBy('position', 'desc').limit(limit).offset(offset).select('record');
      return { total, rows: rows.map(recordOf) };
    });
  }

  /** Those that are not revoked, expired ones too. */
  async under(keys: readonly string[]): Promise<Ruling[]> {
    const sql = `select ruling from rulings where id in
      (select ruling from ruling_keys where key ${LISTED[this.database.engine]})`;
    const rows = await this.database.select<{ ruling: string }>(sql, [JSON.stringify(keys.map(toColumn))]);
    return rows.map(({ ruling }) => JSON.parse(ruling));
  }

  /** Changes with every ruling that is made or revoked. */
  async mark(): Promise<string> {
    const sql = 'select position, mark from ruling_changes order by position desc limit 1';
    const [latest] = await this.database.select<{ position: number; mark: string }>(sql);
    return latest ? `${latest.position}:${latest.mark}` : '';
  }

  /** What has changed past a copy's mark. One that this database never gave, as after a restore, starts afresh. */
  async after(held: string): Promise<RulingsUpdate> {
    if (held === (await this.mark()))
      return { from: held, afresh: false, added: [], gone: [], until: held, more: false };
    const [, at = '0', mark = ''] = /^(\d{1,9}):([\w-]+)$/.exec(held) ?? [];
    return this.database.read(async (db) => {
      const afresh = !(await db('ruling_changes')
        .where({ position: Number(at), mark })
        .first());
      const rows = await db({ changes: 'ruling_changes' })
        .join('rulings', 'rulings.id', 'changes.ruling')
        .where('changes.position', '>', afresh ? 0 : Number(at))
        .orderBy('changes.position')
        .limit(CHANGES_AN_ANSWER + 1)
        .select('changes.position', 'mark', 'id', 'revoked', 'rulings.ruling');
      const added: Ruling[] = [];
      const gone: string[] = [];
      let [until, size] = ['', 0];
      for (const row of rows.slice(0, CHANGES_AN_ANSWER)) {
        if (size > BYTES_AN_ANSWER) break;
        if (row.revoked) gone.push(row.id);
        else added.push(JSON.parse(row.ruling));
        size += row.revoked ? 0 : row.ruling.length;
        until = `${row.position}:${row.mark}`;
      }
      return { from: held, afresh, added, gone, until, more: added.length + gone.length < rows.length };
    });
  }
}
