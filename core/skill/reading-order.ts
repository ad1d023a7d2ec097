import { baseName, comparePaths, type FileMember } from './member.js';

/** Too short to hold a command. */
const TRIVIAL_SIZE = 8;

export function smallestFirst(a: FileMember, b: FileMember): number {
  return a.size - b.size || comparePaths(a.path, b.path);
}

/**
 * For a skill with more files than may be read. Padding comes in crowds, of one folder or one size,
 * so the files that the entry names go first and then those that stand most alone.
 */
export function mostTellingFirst(files: readonly FileMember[], namedByEntry: ReadonlySet<string>): FileMember[] {
  const topFolder = ({ path }: FileMember) => path.slice(0, path.indexOf('/') + 1);
  const inFolder = counts(files.map(topFolder));
  const ofSize = counts(files.map((file) => file.size));
  const crowdOf = (file: FileMember) => {
    if (file.size < TRIVIAL_SIZE) return Number.MAX_SAFE_INTEGER;
    if (namedByEntry.has(baseName(file.path))) return 0;
    return (inFolder.get(topFolder(file)) ?? 0) + (ofSize.get(file.size) ?? 0);
  };
  return files
    .map((file) => ({ file, crowd: crowdOf(file) }))
    .sort((a, b) => a.crowd - b.crowd || smallestFirst(a.file, b.file))
    .map(({ file }) => file);
}

export function fileNamesIn(text: string): Set<string> {
  return new Set(text.match(/\.?[\w-]+(?:\.[\w-]+)*/g));
}

function counts<T>(keys: readonly T[]): Map<T, number> {
  const totals = new Map<T, number>();
  for (const key of keys) totals.set(key, (totals.get(key) ?? 0) + 1);
  return totals;
}
