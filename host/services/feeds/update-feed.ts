import { keyOf } from '../../../config/feeds.js';
import type { Settings } from '../../../config/schema.js';
import { sha256Of } from '../../../core/digest.js';
import { type Feed, KEY_PLACE } from '../../../core/intel/feeds/feed.js';
import { dueAt, type FeedState, staleAt } from '../../../core/intel/feeds/state.js';
import { MAX_ARCHIVE_BYTES, MAX_DOCUMENT_BYTES } from '../../../core/intel/import/limits.js';
import { HEARTBEAT_MS } from '../../../core/schedules/run-owner.js';
import type { FeedClaim, StoredFeed } from '../../../core/store/feeds.js';
import type { Store } from '../../../core/store/store.js';
import type { Logger } from '../../contracts/index.js';
import { causeOf } from '../../runtime/failure.js';
import { inject, injectable } from '../../runtime/injection.js';
import { Providers } from '../../runtime/providers.js';
import { LOGGER, SETTINGS, STORE } from '../../runtime/tokens.js';
import { ANY_FORMAT, Ingest } from '../ingest.js';
import { Rescan } from '../rescan.js';
import { FeedAddress } from './feed-address.js';
import { type FeedStatus, Feeds } from './feeds.js';

export const FEED_OUTCOMES = ['imported', 'unchanged', 'failed', 'skipped'] as const;

interface Attempt {
  readonly outcome: (typeof FEED_OUTCOMES)[number];
  /** Why it failed or was skipped. */
  readonly detail: string | null;
  readonly signatures_added: number;
  readonly verdicts_changed: number;
  /** The rows that were left out. */
  readonly errors: readonly string[];
}

export type FeedUpdate = FeedStatus & Attempt;

const NOTHING = { detail: null, signatures_added: 0, verdicts_changed: 0, errors: [] };
const skipped = (detail: string): Attempt => ({ ...NOTHING, outcome: 'skipped', detail });

function addressOf(feed: Feed): FeedAddress {
  const key = keyOf(feed);
  if (feed.key_env && key === '') throw new Error('The variable that its key_env names is not set');
  const lines = Object.entries(feed.headers ?? {}).map(
    ([name, value]) => `${name}: ${value.split(KEY_PLACE).join(key)}`,
  );
  return new FeedAddress(feed.url.split(KEY_PLACE).join(encodeURIComponent(key)), lines, key);
}

function requestOf(feed: Feed): string {
  const parts = [feed.url, feed.format, feed.headers, keyOf(feed)];
  return sha256Of(JSON.stringify(parts));
}

/** Fetches a feed, imports it, and matches the stored scans. One process at a time updates a feed. */
@injectable()
export class UpdateFeed {
  constructor(
    @inject(SETTINGS) private readonly settings: Settings,
    @inject(STORE) private readonly store: Store,
    @inject(Feeds) private readonly feeds: Feeds,
    @inject(Providers) private readonly providers: Providers,
    @inject(Ingest) private readonly ingest: Ingest,
    @inject(Rescan) private readonly rescan: Rescan,
    @inject(LOGGER) private readonly logger: Logger,
  ) {}

  async now(feed: Feed, signal?: AbortSignal): Promise<FeedUpdate> {
    return this.run(feed, await this.store.feeds.get(feed.name), signal);
  }

  /**
   * A feed whose settings have changed is due, but only `atStart`: two servers that differ in them would otherwise
   * fetch it in turns without end.
   */
  async ifDue(feed: Feed, atStart: boolean, signal: AbortSignal): Promise<FeedUpdate | undefined> {
    const state = await this.store.feeds.get(feed.name);
    const hasOtherPace = state.error === null && state.stale_at !== staleAt(feed, state.updated_at ?? 0);
    const isNew = state.request !== requestOf(feed) || hasOtherPace;
    return dueAt(feed, state) <= Date.now() || (atStart && isNew) ? this.run(feed, state, signal) : undefined;
  }

  private async run(feed: Feed, state: StoredFeed, signal?: AbortSignal): Promise<FeedUpdate> {
    const attempt = this.settings.scan.offline
      ? skipped('svc is offline (SVC_OFFLINE)')
      : await this.alone(feed, state, signal);
    return { ...(await this.feeds.status(feed)), ...attempt };
  }

  private async alone(feed: Feed, state: StoredFeed, signal?: AbortSignal): Promise<Attempt> {
    const { feeds } = this.store;
    const claim = state.updating ? undefined : await feeds.claim(feed.name, state);
    if (!claim) return skipped('Another update of it is under way');
    // A beat that finds the database busy with the import is made up for by the next.
    const beats = setInterval(() => feeds.record(claim).catch(() => undefined), HEARTBEAT_MS);
    try {
      const attempt = await this.attempt(feed, state, claim, signal);
      if (attempt.detail !== null) return attempt;
      return { ...attempt, verdicts_changed: await this.matchScans(claim) };
    } finally {
      clearInterval(beats);
      await feeds.release(claim);
    }
  }

  private async attempt(feed: Feed, state: FeedState, claim: FeedClaim, signal?: AbortSignal): Promise<Attempt> {
    const request = requestOf(feed);
    const { etag, last_modified } = request === state.request ? state : { etag: null, last_modified: null };
    const record = (changes: Partial<FeedState>) =>
      this.store.feeds.record(claim, { request, etag, last_modified, attempted_at: Date.now(), ...changes });
    let address: FeedAddress | undefined;
    try {
      address = addressOf(feed);
      const imported = await this.imported(feed, address, { etag, last_modified }, signal);
      const updated_at = Date.now();
      await record({ ...imported?.state, updated_at, stale_at: staleAt(feed, updated_at), error: null, failures: 0 });
      return imported ? { ...NOTHING, outcome: 'imported', ...imported.result } : { ...NOTHING, outcome: 'unchanged' };
    } catch (thrown) {
      if (signal?.aborted) return skipped('It was interrupted');
      const error = causeOf(address && thrown instanceof Error ? address.redact(thrown.message) : thrown);
      await record({ error, failures: state.failures + 1, stale_at: Date.now() });
      return { ...NOTHING, outcome: 'failed', detail: error };
    }
  }

  /** Undefined when the feed has not changed. */
  private async imported(
    { name, format: written, timeout = this.settings.ingest.timeout }: Feed,
    address: FeedAddress,
    validators: Pick<FeedState, 'etag' | 'last_modified'>,
    signal?: AbortSignal,
  ) {
    const [format, formats] = [written.toLowerCase(), [...this.providers.ids('importers'), ANY_FORMAT]];
    if (!formats.includes(format)) throw new Error(`Its format must be one of ${formats.join(', ')}`);
    const takesFiles = format === ANY_FORMAT || (await this.providers.get('importers', format)).readFiles;
    const maxBytes = takesFiles ? MAX_ARCHIVE_BYTES : MAX_DOCUMENT_BYTES;
    const { withDownload } = await import('./fetch-feed.js');
    const request = { ...validators, address, name, maxBytes, timeout, signal };
    return withDownload(request, this.settings, async ({ status }, read) => {
      if (status === 304 && (validators.etag || validators.last_modified)) return undefined;
      const { bytes, etag, last_modified, ...fetched } = await read();
      const { entries, signatures_added, errors } = await this.ingest.feed(format, fetched, signal);
      return {
        state: { bytes, etag, last_modified, entries, left_out: errors.length },
        result: { signatures_added, errors: errors.map((error) => address.redact(error)) },
      };
    });
  }

  /** By the revision and not by what this update added, so that the next one makes up for a rescan that failed. */
  private async matchScans(claim: FeedClaim): Promise<number> {
    try {
      const matched = (await this.store.intelligence.revision()).id;
      if (await this.store.feeds.hasMatched(matched)) return 0;
      const { changed } = await this.rescan.run();
      await this.store.feeds.record(claim, { matched });
      return changed.length;
    } catch (error) {
      this.logger.error(`Stored scans were not matched against the feed ${claim.name}`, { cause: causeOf(error) });
      return 0;
    }
  }
}
