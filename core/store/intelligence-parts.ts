import { setImmediate as nextTurn } from 'node:timers/promises';
import { sha256Of } from '../digest.js';
import type { Attributed } from '../intel/intelligence.js';
import { PATTERN_KEY, type Part, publisherKey } from '../team/copy.js';
import { fromColumn } from './columns.js';
import type { Database } from './database.js';
import { StoredIntelligence } from './intelligence.js';
import { type SignatureRow, signatureOf } from './intelligence-rows.js';

const PUBLISHERS = 'publishers';
/** Insertion times in one part. They never change, so a write touches its own part and an import adds new ones. */
const SPAN = 2000;
const DIGITS = 16;

const IN_SPAN = `from signatures left join campaigns on campaigns.id = campaign_id
  where enabled and signatures.added >= ? and signatures.added < ?`;
const SIGNATURES = `select signatures.*, campaigns.name as campaign ${IN_SPAN} order by signatures.added`;

const digestOf = (text: string) => sha256Of(text).slice(0, 16);

/** The intelligence in slices, for a copy that takes only those which have changed. */
export class IntelligenceParts {
  constructor(private readonly database: Database) {}

  /** Of each part, by its name. The names sort as their signatures were added. */
  async digests(): Promise<Map<string, string>> {
    const columns = Object.keys(await this.database.read(async (db) => db('signatures').columnInfo()));
    // Joined in the database, which is many times as fast as making a record of each row.
    const row = `concat_ws('|', ${columns.map((column) => `signatures.${column}`)}, campaigns.name)`;
    const joined = `select string_agg(${row}, '|' order by signatures.added) as text ${IN_SPAN}`;
    const spans = `select distinct added / ${SPAN} as span from signatures order by span`;
    const digests = new Map<string, string>();
    for (const { span } of await this.database.select<{ span: number }>(spans)) {
      const [all] = await this.database.select<{ text: string | null }>(joined, [span * SPAN, (span + 1) * SPAN]);
      digests.set(String(span).padStart(DIGITS, '0'), digestOf(all?.text ?? ''));
      // SQLite answers at once, so nothing else here would let a server take requests.
      await nextTurn();
    }
    return digests.set(PUBLISHERS, digestOf(JSON.stringify(await this.publishers())));
  }

  async records(name: string): Promise<Part['records']> {
    await nextTurn();
    return name === PUBLISHERS ? this.publishers() : this.signatures(Number(name) * SPAN);
  }

  private async signatures(from: number): Promise<Part['records']> {
    const rows = await this.database.select<Attributed<SignatureRow>>(SIGNATURES, [from, from + SPAN]);
    return rows.map((row) => ({
      key: fromColumn(row.lookup_key) ?? PATTERN_KEY,
      value: { ...signatureOf(row), campaign: fromColumn(row.campaign) },
    }));
  }

  async publishers(): Promise<Part['records']> {
    const rows = await this.database.select<{ handle: string }>('select handle from publishers');
    const publishers = await new StoredIntelligence(this.database).publishers(
      rows.map(({ handle }) => fromColumn(handle)),
    );
    return publishers
      .map((value) => ({ key: publisherKey(value.handle), value }))
      .sort((one, other) => (one.key < other.key ? -1 : 1));
  }
}
