import type { Scan } from '../findings/scan.js';
import { maskedTarget, shorten } from '../text/evidence.js';
import { counted, listed } from './text/wording.js';

/** What an archive or an address holds that is in no scan. */
export interface LeftOut {
  /** A line for each skill or inner archive that could not be read. */
  readonly errors: readonly string[];
  /** How many files belong to no skill. */
  readonly stray_files: number;
  readonly stray_paths: readonly string[];
}

export const NOTHING_LEFT_OUT: LeftOut = { errors: [], stray_files: 0, stray_paths: [] };

const MOST_NAMED = 10;

export const withStrayPaths = (paths: readonly string[], errors: readonly string[] = []): LeftOut => ({
  errors,
  stray_files: paths.length,
  stray_paths: paths.map(maskedTarget),
});

/** The first few, and how many more there are. */
export const someOf = (paths: readonly string[]): string =>
  listed(
    paths.map((path) => shorten(path, 200)),
    MOST_NAMED,
  );

/** For an answer that has no room for `LeftOut`. It is no gap, since the skill itself was read whole. */
export function notingStrays<One extends Scan>(scan: One, { stray_files, stray_paths }: LeftOut): One {
  if (stray_files === 0) return scan;
  const reason = `${counted(stray_files, 'file')} not scanned: ${someOf(stray_paths)}`;
  const unread = [...scan.coverage.unread, { file: '(outside any skill)', reason }];
  return { ...scan, coverage: { ...scan.coverage, unread } };
}
