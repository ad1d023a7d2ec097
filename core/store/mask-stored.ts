import type { Knex } from 'knex';
import type { Finding } from '../findings/finding.js';
import { type KeptIndicator, maskedIndicator } from '../findings/masked-indicators.js';
import { maskedLabels } from '../findings/masked-scan.js';
import { maskedTarget, maskSecrets } from '../text/evidence.js';
import { isCredentialFile } from '../text/secrets/credential-files.js';
import { MASK } from '../text/secrets/values.js';
import { fromColumn, toColumn } from './columns.js';
import type { Database } from './database.js';
import { searchName } from './name-search.js';
import { StoreUnavailable } from './store-unavailable.js';

type Row = Readonly<Record<string, string | null>>;
type Mask = (stored: string, row: Row) => string | null;

const ROWS_AT_ONCE = 200;
/** Paths locate files, and the others are svc's own words. */
const EXACT = ['file', 'remediation', 'fingerprint', 'payload_hash'];

/** A file that was posted under an address was named with its query. */
const maskedFile = (file: string) => (file.includes('?') ? maskSecrets(file) : file);

function maskedValues(value: unknown, file?: string): unknown {
  if (typeof value === 'string') return maskSecrets(value, file);
  if (Array.isArray(value)) return value.map((item) => maskedValues(item, file));
  if (typeof value !== 'object' || value === null) return value;
  const from = 'file' in value ? String(value.file) : undefined;
  const masked = (key: string, item: unknown) => {
    if (key === 'target' && typeof item === 'string') return maskedTarget(item);
    if (key === 'file' && typeof item === 'string') return maskedFile(item);
    return EXACT.includes(key) ? item : maskedValues(item, key === 'evidence' ? from : undefined);
  };
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(key, item)]));
}

/** The text is gone, so a hash is taken for a key where its file, or anything else on its line, shows a secret. */
function maskedIndicators(stored: string, row: Row): string {
  const indicators = (JSON.parse(stored) as KeptIndicator[]).map((one) => ({
    ...maskedIndicator(one),
    file: maskedFile(one.file),
  }));
  const findings = [row.findings, row.suppressed].flatMap(
    (list) => maskedValues(JSON.parse(list ?? '[]')) as Finding[],
  );
  const withSecret = new Set([
    ...indicators.flatMap(({ digests, line, file }) => (digests ? `${line} ${file}` : [])),
    ...findings.flatMap(({ evidence, line_start, file }) =>
      evidence.join().includes(MASK) ? `${line_start} ${file}` : [],
    ),
  ]);
  const isKey = ({ type, line, file }: KeptIndicator) =>
    type === 'hash' && (isCredentialFile(file) || withSecret.has(`${line} ${file}`));
  return JSON.stringify(indicators.map((one) => (isKey(one) ? maskedIndicator({ ...one, secret: true }) : one)));
}

const text: Mask = (stored) => toColumn(maskSecrets(fromColumn(stored)));
const searched: Mask = (stored, { skill_name }) => {
  const name = fromColumn(skill_name ?? '').trim();
  return name ? searchName(maskSecrets(name)) : stored;
};
const target: Mask = (stored) => toColumn(maskedTarget(fromColumn(stored)));
const json: Mask = (stored) => JSON.stringify(maskedValues(JSON.parse(stored)));
const files: Mask = (stored) =>
  JSON.stringify(JSON.parse(stored).map((one: { file: string }) => ({ ...one, file: maskedFile(one.file) })));
const labels: Mask = (stored) => JSON.stringify(maskedLabels(JSON.parse(stored)));

/** For each table, the column that orders its rows, and how to mask the others. */
const TABLES: Readonly<Record<string, readonly [string, Readonly<Record<string, Mask>>]>> = {
  scans: ['added', { target, skill_name: text, search_name: searched, skill_author: text, labels }],
  scan_details: [
    'scan',
    {
      indicators: maskedIndicators,
      findings: json,
      suppressed: json,
      capabilities: json,
      coverage: json,
      file_hashes: files,
    },
  ],
  scan_jobs: ['id', { target, reason: text }],
  job_runs: ['position', { error: text }],
  deliveries: ['id', { payload: json }],
  audit: ['id', { resource: text }],
};

/** Masks the next rows of a table. False when no table is left. */
async function maskBatch(trx: Knex): Promise<boolean> {
  const due: { subject: string; done_to: string | null } | undefined = await trx('unmasked')
    .whereIn('subject', Object.keys(TABLES))
    .first();
  const [key, masks] = (due && TABLES[due.subject]) ?? [];
  if (!due || !key || !masks) return false;
  const { subject, done_to } = due;
  const left = () => (done_to === null ? trx(subject) : trx(subject).where(key, '>', done_to));
  const last = (await left().orderBy(key).limit(ROWS_AT_ONCE).pluck(key)).at(-1);
  if (last === undefined) {
    await trx('unmasked').where({ subject }).delete();
    return true;
  }
  const rows: Row[] = await left()
    .where(key, '<=', last)
    .select(key, ...Object.keys(masks));
  for (const row of rows) {
    for (const [column, mask] of Object.entries(masks)) {
      const stored = row[column] ?? null;
      const masked = stored && mask(stored, row);
      if (masked !== stored) await trx(subject).where(key, row[key]).update(column, masked);
    }
  }
  await trx('unmasked')
    .where({ subject })
    .update({ done_to: String(last) });
  return true;
}

/**
 * Masks the tables that a migration listed in `unmasked`. Each batch is a transaction of its own, so other processes
 * can write or help meanwhile, and one that is stopped leaves the rest to the next. A migration that lists `scans`
 * must leave no slice of them.
 */
export async function maskStored(database: Database): Promise<void> {
  while (await database.write(maskBatch, 'schema'));
  try {
    await database.eraseDeleted();
    await database.write(async (trx) => trx('unmasked').delete(), 'schema');
  } catch (error) {
    // It needs room for a copy, and a moment with no other process reading. The next start tries again.
    if (!(error instanceof StoreUnavailable)) throw error;
  }
}
