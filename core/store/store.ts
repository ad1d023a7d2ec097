import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../input-error.js';
import type { Intelligence } from '../intel/intelligence.js';
import { AnalyticsRepository } from './analytics.js';
import { AuditRepository } from './audit.js';
import { backUp } from './backup.js';
import { StoredCache } from './cache.js';
import { CampaignRepository } from './campaigns.js';
import { Database } from './database.js';
import { DeliveryRepository } from './deliveries.js';
import { StoredExportSource } from './export-source.js';
import { ImportRepository } from './import.js';
import { StoredIntelligence } from './intelligence.js';
import { JobRunRepository } from './job-runs.js';
import { JobRepository } from './jobs.js';
import { KeyRepository } from './keys.js';
import { migrate } from './migrate.js';
import { ScanRepository } from './scans.js';
import { seed } from './seed.js';
import { SignatureRepository } from './signatures.js';
import { StoreUnavailable } from './store-unavailable.js';

export interface Store {
  readonly scans: ScanRepository;
  readonly deliveries: DeliveryRepository;
  readonly keys: KeyRepository;
  readonly audit: AuditRepository;
  readonly intelligence: Intelligence;
  readonly imports: ImportRepository;
  readonly signatures: SignatureRepository;
  readonly campaigns: CampaignRepository;
  readonly exports: StoredExportSource;
  readonly analytics: AnalyticsRepository;
  readonly jobs: JobRepository;
  readonly jobRuns: JobRunRepository;
  readonly cache: StoredCache;
  /** Throws `StoreUnavailable` when the database cannot be read. */
  ping(): Promise<void>;
  backup(file: string): Promise<void>;
  close(): Promise<void>;
}

/** Creates, migrates and seeds as needed. Throws an `InputError` that names a file which cannot be used. */
export async function openStore(path: string): Promise<Store> {
  const database = new Database(path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    await migrate(database, path);
    await seed(database);
  } catch (error) {
    await database.close();
    const unusable = error instanceof StoreUnavailable || (error instanceof Error && 'syscall' in error);
    throw unusable ? new InputError('invalid', `${path}: ${error.message}`, { cause: error }) : error;
  }
  return {
    scans: new ScanRepository(database),
    deliveries: new DeliveryRepository(database),
    keys: new KeyRepository(database),
    audit: new AuditRepository(database),
    intelligence: new StoredIntelligence(database),
    imports: new ImportRepository(database),
    signatures: new SignatureRepository(database),
    campaigns: new CampaignRepository(database),
    exports: new StoredExportSource(database),
    analytics: new AnalyticsRepository(database),
    jobs: new JobRepository(database),
    jobRuns: new JobRunRepository(database),
    cache: new StoredCache(database),
    async ping() {
      await database.read(async (db) => db('migrations').first());
    },
    backup: (file) => backUp(database, resolve(file)),
    close: () => database.close(),
  };
}
