import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import { InputError } from '../input-error.js';
import { checkSignature } from '../intel/check-signature.js';
import { isWithdrawnSource, withdrawnSource } from '../intel/import/withdrawals.js';
import { isExpired, type ShownSignature, type Signature } from '../intel/model.js';
import { indicatorTypeOf } from '../intel/stix/pattern.js';
import { safeText } from '../text/evidence.js';
import { refang } from '../text/refang.js';
import { toColumn } from './columns.js';
import type { Database } from './database.js';
import { deleteSignatures } from './deleted.js';
import { noteFormerCampaign } from './former-campaign.js';
import { reserveInsertionTimes } from './insertion-clock.js';
import { raiseRevision } from './intelligence.js';
import { signatureOf, signatureRow } from './intelligence-rows.js';
import { BY_HAND, touchSource } from './intelligence-sources.js';
import { batches, countOf, equalTo, orMentioning, type Page, type Paging } from './rows.js';
import { rememberSwitch, switchTwins } from './switched-off.js';

export type SignatureFields = Omit<Signature, 'id' | 'valid_until' | 'created_at' | 'updated_at'>;
export type SignatureFilter = Partial<Record<'pattern_type' | 'ioc_type' | 'campaign_id' | 'search', string>>;

const DEFAULTS = { confidence: 0.8, ioc_type: null, campaign_id: null, source: 'manual', enabled: true };
type NewSignature = Omit<SignatureFields, keyof typeof DEFAULTS> & Partial<SignatureFields>;

const withId = (db: Knex, id: string) => db('signatures').where(equalTo({ id }));

/** A part of the value, name or id, as it was typed or refanged. */
function mentioning(query: Knex.QueryBuilder, text: string): void {
  for (const spelling of new Set([text.trim(), refang(text.trim()).text])) {
    orMentioning(query, ['pattern_value', 'name', 'id'], spelling);
  }
}

/** An indicator that was given no type is filed under a key which begins with that of its value. */
function ofType(query: Knex.QueryBuilder, ioc_type: string): void {
  query.where(equalTo({ ioc_type })).orWhere((untyped) => {
    untyped.where({ ioc_type: null, pattern_type: 'ioc' });
    untyped.whereRaw('substr(lookup_key, 1, ?) = ?', [ioc_type.length + 1, toColumn(`${ioc_type}:`)]);
  });
}

/** One that has expired is off to a person. It is not stored so, or its feed could not renew it. */
const shown = (stored: Signature): ShownSignature => ({
  ...stored,
  enabled: stored.enabled && !isExpired(stored, Date.now()),
  indicator_type: stored.ioc_type ?? indicatorTypeOf(stored),
});

/** A person who switches on what has expired overrules its feed, as with one that was withdrawn. */
function revived(signature: Signature): Signature {
  if (!isExpired(signature, Date.now())) return signature;
  const { source } = signature;
  return { ...signature, valid_until: null, source: isWithdrawnSource(source) ? source : withdrawnSource(source) };
}

/** A changed signature is added anew, so that whoever polls for additions gets the change. */
async function save(trx: Knex.Transaction, signature: Signature): Promise<ShownSignature> {
  const row = signatureRow(signature, await reserveInsertionTimes(trx, 1));
  const [stored] = await trx('signatures').insert(row).onConflict('id').merge().returning('*');
  return shown(signatureOf(stored));
}

async function put(trx: Knex.Transaction, signature: Signature): Promise<ShownSignature> {
  const reason = await checkSignature(signature);
  if (reason) throw new InputError('invalid', `pattern_value ${reason}`);
  const { campaign_id } = signature;
  if (campaign_id !== null && !(await trx('campaigns').where('id', toColumn(campaign_id)).first('id'))) {
    throw new InputError('invalid', `campaign_id must be the id of a campaign, not "${safeText(campaign_id, 80)}"`);
  }
  const stored = await save(trx, signature);
  await raiseRevision(trx, Date.parse(signature.updated_at));
  return stored;
}

/** Switches its twins and remembers the switch. The signature itself is the caller's to store. */
async function turn(trx: Knex.Transaction, signature: Signature, enabled: boolean) {
  const switched = { ...(enabled ? revived(signature) : signature), enabled };
  await rememberSwitch(trx, switched);
  return { switched, twins: await switchTwins(trx, switched) };
}

async function withIds(db: Knex, ids: readonly string[]): Promise<Signature[]> {
  const found: Signature[] = [];
  for (const batch of batches(ids.map(toColumn))) {
    found.push(...(await db('signatures').whereIn('id', batch).orderBy('id')).map(signatureOf));
  }
  return found;
}

/** A write that is refused throws an `InputError` that names the field. */
export class SignatureRepository {
  constructor(private readonly database: Database) {}

  create(fields: NewSignature): Promise<ShownSignature> {
    const now = new Date().toISOString();
    const signature = {
      ...DEFAULTS,
      ...fields,
      id: `sig-${randomUUID()}`,
      valid_until: null,
      created_at: now,
      updated_at: now,
    };
    return this.database.write(async (trx) => {
      const stored = await put(trx, signature);
      if (!signature.enabled) await rememberSwitch(trx, signature);
      await touchSource(trx, BY_HAND);
      return stored;
    }, 'intelligence');
  }

  async get(id: string): Promise<ShownSignature | undefined> {
    const row = await this.database.read(async (db) => withId(db, id).first());
    return row && shown(signatureOf(row));
  }

  /** Oldest first, disabled ones included. */
  list({
    pattern_type,
    ioc_type,
    campaign_id,
    search,
    limit,
    offset,
  }: SignatureFilter & Paging): Promise<Page<ShownSignature>> {
    return this.database.read(async (db) => {
      const matching = db('signatures').where(equalTo({ pattern_type, campaign_id }));
      if (ioc_type !== undefined) matching.where((any) => ofType(any, ioc_type));
      if (search) matching.where((any) => mentioning(any, search));
      const total = await countOf(matching);
      const rows = await matching.orderBy(['created_at', 'id']).limit(limit).offset(offset);
      return { total, rows: rows.map(signatureOf).map(shown) };
    });
  }

  /** A switch holds for the same indicator in every campaign, and for later imports of it. */
  update(id: string, { enabled, ...changes }: Partial<SignatureFields>): Promise<ShownSignature | undefined> {
    return this.database.write(async (trx) => {
      const row = await withId(trx, id).first();
      if (!row) return undefined;
      const changed = { ...signatureOf(row), ...changes, updated_at: new Date().toISOString() };
      if (row.campaign_id !== null && row.campaign_id !== changed.campaign_id) {
        await noteFormerCampaign(trx, row.campaign_id, { id: row.id });
      }
      // With another value it is no longer the feed's indicator, which would withdraw it as a value that it dropped.
      if (changed.pattern_value !== signatureOf(row).pattern_value) await withId(trx, id).update({ origin: null });
      // A record that is sent back as it was read switches nothing.
      if (enabled === undefined || enabled === shown(changed).enabled) return put(trx, changed);
      return put(trx, (await turn(trx, changed, enabled)).switched);
    }, 'intelligence');
  }

  /** All of them or none. Gives those that changed, their twins among them. */
  switch(ids: readonly string[], enabled: boolean): Promise<ShownSignature[]> {
    return this.database.write(async (trx) => {
      const asked = await withIds(trx, [...new Set(ids)]);
      const missing = ids.find((id) => !asked.some((one) => one.id === id));
      if (missing !== undefined) {
        throw new InputError('missing', `There is no signature "${safeText(missing, 80)}", so none was switched`);
      }
      const now = new Date();
      const changed = new Set<string>();
      for (const signature of asked.filter((one) => shown(one).enabled !== enabled)) {
        const { switched, twins } = await turn(trx, { ...signature, updated_at: now.toISOString() }, enabled);
        await save(trx, switched);
        for (const id of [signature.id, ...twins]) changed.add(id);
      }
      if (changed.size > 0) await raiseRevision(trx, now.getTime());
      return (await withIds(trx, [...changed])).map(shown);
    }, 'intelligence');
  }

  /** False when there is no such signature. */
  delete(id: string): Promise<boolean> {
    return this.database.write(async (trx) => {
      if ((await deleteSignatures(trx, await withId(trx, id).pluck('id'))) === 0) return false;
      await raiseRevision(trx, Date.now());
      return true;
    }, 'intelligence');
  }
}
