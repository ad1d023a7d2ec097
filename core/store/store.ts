import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../input-error.js';
import type { Intelligence } from '../intel/intelligence.js';
import { AnalyticsRepository } from './analytics.js';
import { AuditRepository } from './audit.js';
import { backUp } from './backup.js';
import { StoredCache } from './cache.js';
import { CampaignRepository } from './campaigns.js';
import type { Database } from './database.js';
import { DeliveryRepository } from './deliveries.js';
import { StoredExportSource } from './export-source.js';
import { FeedRepository } from './feeds.js';
import { MachineRepository } from './fleet/machines.js';
import { FleetPreview } from './fleet/preview.js';
import { FleetQuestions } from './fleet/questions.js';
import { FleetResults } from './fleet/results.js';
import { ImportRepository } from './import.js';
import { StoredIntelligence } from './intelligence.js';
import { IntelligenceParts } from './intelligence-parts.js';
import { JobRunRepository } from './job-runs.js';
import { JobRepository } from './jobs.js';
import { JudgementRepository } from './judgements.js';
import { KeyRepository } from './keys.js';
import { migrate } from './migrate.js';
import { PolicyRepository } from './policies.js';
import { isPostgresUrl } from './postgres-url.js';
import { PublisherRepository } from './publishers.js';
import { Queue } from './queue/queue.js';
import { ReceiptRepository } from './receipts.js';
import { ReviewRepository } from './reviews.js';
import { RulingRepository } from './rulings.js';
import { ScanRepository } from './scans.js';
import { seed } from './seed.js';
import { SignatureRepository } from './signatures.js';
import { sliceScans } from './slices/upkeep.js';
import { StoreUnavailable } from './store-unavailable.js';

export interface Store extends Pick<Database, 'engine' | 'name'> {
  readonly scans: ScanRepository;
  readonly receipts: ReceiptRepository;
  readonly deliveries: DeliveryRepository;
  /** Only on PostgreSQL. */
  readonly queue?: Queue;
  readonly keys: KeyRepository;
  readonly audit: AuditRepository;
  readonly intelligence: Intelligence;
  readonly intelligenceParts: IntelligenceParts;
  readonly judgements: JudgementRepository;
  readonly policies: PolicyRepository;
  readonly rulings: RulingRepository;
  readonly reviews: ReviewRepository;
  readonly imports: ImportRepository;
  readonly feeds: FeedRepository;
  readonly signatures: SignatureRepository;
  readonly campaigns: CampaignRepository;
  readonly publishers: PublisherRepository;
  readonly exports: StoredExportSource;
  readonly analytics: AnalyticsRepository;
  readonly jobs: JobRepository;
  readonly jobRuns: JobRunRepository;
  readonly machines: MachineRepository;
  readonly fleet: FleetQuestions;
  readonly fleetPreview: FleetPreview;
  readonly fleetResults: FleetResults;
  readonly cache: StoredCache;
  /** Throws `StoreUnavailable` when the database cannot be read. */
  ping(): Promise<void>;
  backup(file: string): Promise<void>;
  close(): Promise<void>;
}

/** Only the driver that is used gets loaded. */
async function databaseAt(location: string): Promise<Database> {
  if (isPostgresUrl(location)) return (await import('./postgres.js')).PostgresDatabase.at(location);
  return new (await import('./sqlite.js')).SqliteDatabase(location);
}

/** SQLite would let everyone read the file. It gives its -wal and -shm files the mode that this one has. */
function createPrivate(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // Closing a file that this process already has open would drop SQLite's locks on it.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
}

/**
 * Opens a SQLite file or a PostgreSQL URL, and creates, migrates, seeds and slices as needed. Throws an `InputError` that names
 * a database which cannot be used.
 */
export async function openDatabase(location: string): Promise<Database> {
  const database = await databaseAt(location);
  try {
    if (database.engine === 'sqlite') createPrivate(location);
    await migrate(database);
    await seed(database);
    await sliceScans(database);
    return database;
  } catch (error) {
    await database.close();
    const unusable = error instanceof StoreUnavailable || (error instanceof Error && 'syscall' in error);
    throw unusable ? new InputError('invalid', `${database.name}: ${error.message}`, { cause: error }) : error;
  }
}

export async function openStore(location: string): Promise<Store> {
  const database = await openDatabase(location);
  return {
    engine: database.engine,
    name: database.name,
    scans: new ScanRepository(database),
    receipts: new ReceiptRepository(database),
    deliveries: new DeliveryRepository(database),
    queue: database.engine === 'postgres' ? new Queue(database, location) : undefined,
    keys: new KeyRepository(database),
    audit: new AuditRepository(database),
    intelligence: new StoredIntelligence(database),
    intelligenceParts: new IntelligenceParts(database),
    judgements: new JudgementRepository(database),
    policies: new PolicyRepository(database),
    rulings: new RulingRepository(database),
    reviews: new ReviewRepository(database),
    imports: new ImportRepository(database),
    feeds: new FeedRepository(database),
    signatures: new SignatureRepository(database),
    campaigns: new CampaignRepository(database),
    publishers: new PublisherRepository(database),
    exports: new StoredExportSource(database),
    analytics: new AnalyticsRepository(database),
    jobs: new JobRepository(database),
    jobRuns: new JobRunRepository(database),
    machines: new MachineRepository(database),
    fleet: new FleetQuestions(database),
    fleetPreview: new FleetPreview(database),
    fleetResults: new FleetResults(database),
    cache: new StoredCache(database),
    async ping() {
      await database.select('select number from migrations limit 1');
    },
    backup: (file) => backUp(database, resolve(file)),
    close: () => database.close(),
  };
}
