import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import { InputError } from '../input-error.js';
import { checkSignature } from '../intel/check-signature.js';
import type { Signature } from '../intel/model.js';
import { safeText } from '../text/evidence.js';
import { refang } from '../text/refang.js';
import { toColumn } from './columns.js';
import type { Database } from './database.js';
import { reserveInsertionTimes } from './insertion-clock.js';
import { raiseRevision } from './intelligence.js';
import { signatureOf, signatureRow } from './intelligence-rows.js';
import { countOf, equalTo, type Page, type Paging } from './rows.js';

export type SignatureFields = Omit<Signature, 'id' | 'created_at' | 'updated_at'>;
export type SignatureFilter = Partial<Record<'pattern_type' | 'ioc_type' | 'campaign_id' | 'search', string>>;

const DEFAULTS = { confidence: 0.8, ioc_type: null, campaign_id: null, source: 'manual', enabled: true };
type NewSignature = Omit<SignatureFields, keyof typeof DEFAULTS> & Partial<SignatureFields>;

const withId = (db: Knex, id: string) => db('signatures').where(equalTo({ id }));

/** A part of the value, name or id, as it was typed or refanged. */
function mentioning(query: Knex.QueryBuilder, text: string): void {
  for (const spelling of new Set([text.trim(), refang(text.trim()).text])) {
    const part = `%${toColumn(spelling)?.replace(/[!%_]/g, '!$&')}%`;
    for (const column of ['pattern_value', 'name', 'id']) {
      query.orWhereRaw("lower(??) like lower(?) escape '!'", [column, part]);
    }
  }
}

/** A changed signature is added anew, so that whoever polls for additions gets the change. */
async function put(trx: Knex.Transaction, signature: Signature): Promise<Signature> {
  const reason = await checkSignature(signature);
  if (reason) throw new InputError('invalid', `pattern_value ${reason}`);
  const { campaign_id } = signature;
  if (campaign_id !== null && !(await trx('campaigns').where('id', toColumn(campaign_id)).first('id'))) {
    throw new InputError('invalid', `campaign_id must be the id of a campaign, not "${safeText(campaign_id, 80)}"`);
  }
  const row = signatureRow(signature, await reserveInsertionTimes(trx, 1));
  const [stored] = await trx('signatures').insert(row).onConflict('id').merge().returning('*');
  await raiseRevision(trx, row.updated_at);
  return signatureOf(stored);
}

/** A write that is refused throws an `InputError` that names the field. */
export class SignatureRepository {
  constructor(private readonly database: Database) {}

  create(fields: NewSignature): Promise<Signature> {
    const now = new Date().toISOString();
    const signature = { ...DEFAULTS, ...fields, id: `sig-${randomUUID()}`, created_at: now, updated_at: now };
    return this.database.write((trx) => put(trx, signature), 'intelligence');
  }

  async get(id: string): Promise<Signature | undefined> {
    const row = await this.database.read(async (db) => withId(db, id).first());
    return row && signatureOf(row);
  }

  /** Oldest first, disabled ones included. */
  list({
    pattern_type,
    ioc_type,
    campaign_id,
    search,
    limit,
    offset,
  }: SignatureFilter & Paging): Promise<Page<Signature>> {
    return this.database.read(async (db) => {
      const matching = db('signatures').where(equalTo({ pattern_type, ioc_type, campaign_id }));
      if (search) matching.where((any) => mentioning(any, search));
      const total = await countOf(matching);
      const rows = await matching.orderBy(['created_at', 'id']).limit(limit).offset(offset);
      return { total, rows: rows.map(signatureOf) };
    });
  }

  update(id: string, changes: Partial<SignatureFields>): Promise<Signature | undefined> {
    return this.database.write(async (trx) => {
      const row = await withId(trx, id).first();
      return row && put(trx, { ...signatureOf(row), ...changes, updated_at: new Date().toISOString() });
    }, 'intelligence');
  }

  /** False when there is no such signature. */
  delete(id: string): Promise<boolean> {
    return this.database.write(async (trx) => {
      if ((await withId(trx, id).delete()) === 0) return false;
      await raiseRevision(trx, Date.now());
      return true;
    }, 'intelligence');
  }
}
