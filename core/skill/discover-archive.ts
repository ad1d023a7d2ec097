import { posix } from 'node:path';
import { liesIn } from '../paths.js';
import type { Catalog } from '../setup/catalog.js';
import { archiveVolume } from '../setup/volume.js';
import { Allowance } from './archive/allowance.js';
import { type Archive, openArchive } from './archive/open-archive.js';
import { discoverTree, type Tree } from './discover-tree.js';
import { type Discovery, failed, isBarren, nothingToScan, type SearchOptions, type SkillSource } from './discovery.js';
import { type Excluder, excluderOf } from './exclusion.js';
import { hashesOf } from './hashes.js';
import { pastLimit } from './limits.js';
import { type Member, unreadMember } from './member.js';
import { archiveFolder } from './tree/archive-folder.js';

/** Every skill of an archive carries these, so their number is kept small. */
const MAX_SHARED_ESCAPES = 20;
export const REST_OF_ARCHIVE = '(rest of the archive)';

/** Finds the skills in a zip, tar or tar.gz that is in memory. */
export async function discoverArchive(bytes: Uint8Array, target: string, options: SearchOptions): Promise<Discovery> {
  const { limits } = options;
  if (bytes.length > limits.maxSkillSize) return failed('too-large', target, pastLimit(limits, 'maxSkillSize'));
  const discovery = await searchArchive(bytes, target, await outlookOf(options), new Allowance(limits));
  return isBarren(discovery) ? nothingToScan(target, discovery) : discovery;
}

/** What a search needs in every folder and archive. */
export interface Outlook {
  readonly excluder: Excluder;
  readonly catalog: Catalog;
}

export async function outlookOf({ exclude, catalog }: SearchOptions): Promise<Outlook> {
  return { excluder: await excluderOf(exclude), catalog };
}

export async function searchArchive(
  bytes: Uint8Array,
  target: string,
  outlook: Outlook,
  allowance: Allowance,
  depth = 0,
  incidental = depth > 0,
): Promise<Discovery> {
  const { limits } = allowance;
  if (depth > limits.maxArchiveDepth) return failed('too-large', target, pastLimit(limits, 'maxArchiveDepth'));
  const archive = await openArchive(target, bytes, allowance);
  const place = { target, prefix: `${target}!/`, location: '', incidental };
  const discovery = await searchOpened(archive, place, outlook, allowance, depth);
  return { ...discovery, sources: packedIn(bytes, discovery.sources) };
}

export async function searchOpened(
  archive: Archive,
  { target, prefix, location, incidental }: Pick<Tree, 'target' | 'prefix' | 'location' | 'incidental'>,
  outlook: Outlook,
  allowance: Allowance,
  depth = 0,
): Promise<Discovery> {
  // Its name cannot be that of a real folder, so that nothing in it is taken for the user's own.
  const top = posix.join('/\0', location);
  const escaping = archive.members.filter((member) => member.escapingName !== undefined);
  const { barren, ...discovery } = await discoverTree(
    {
      root: archiveFolder(archive.members),
      target,
      prefix,
      location: top,
      volume: archiveVolume(archive.members, top),
      catalog: outlook.catalog,
      incidental,
      excluded: outlook.excluder(prefix),
      claim: () => true,
      context: (path) => ({ allowance, shared: sharedWith(path, escaping, archive.fault) }),
      searchArchive: (inner, read) => searchArchive(read(), inner, outlook, allowance, depth + 1),
    },
    allowance.limits,
  );
  if (!barren || archive.fault === undefined) return discovery;
  return failed(archive.fault.cause === 'limit' ? 'too-large' : 'unparsable', target, archive.fault.reason);
}

/** A report often gives the hash of a skill's download, which is that of none of its files. */
function packedIn(bytes: Uint8Array, sources: readonly SkillSource[]): SkillSource[] {
  if (sources.length === 0) return [];
  const hashes = hashesOf(bytes);
  return sources.map(({ load, ...source }) => ({
    ...source,
    load: () => load().then((skill) => ({ ...skill, archives: [hashes, ...skill.archives] })),
  }));
}

/** Whoever installs one skill unpacks the whole archive: its escaping entries and unread rest count for each. */
function sharedWith(path: string, escaping: readonly Member[], fault: Archive['fault']): Member[] {
  const shared = escaping.slice(0, MAX_SHARED_ESCAPES).filter((member) => !liesIn(member.path, path));
  if (path !== '' && escaping.length > MAX_SHARED_ESCAPES) {
    const reason = `${escaping.length - MAX_SHARED_ESCAPES} more entries have names that point out of the archive`;
    shared.push(unreadMember(REST_OF_ARCHIVE, 'unsupported', reason));
  }
  return fault === undefined ? shared : [...shared, unreadMember(REST_OF_ARCHIVE, fault.cause, fault.reason)];
}
