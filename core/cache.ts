/** Text that saves work if it is still there. An entry may go at any time, and neither method rejects. */
export interface Cache {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, seconds: number): Promise<void>;
}

/** In entries and characters. Past either total, the entries that were set first go first. */
export const CACHE_LIMITS = { entries: 20_000, size: 32 * 1024 * 1024, valueSize: 1024 * 1024 } as const;
