import type { Act } from '../acts/act.js';
import { SHORT_DIGITS, shortDigest } from '../digest.js';
import { NO_BASELINE, revisedEntries } from '../findings/baseline.js';
import type { Scan } from '../findings/scan.js';
import type { Suppressions } from '../findings/suppressions.js';
import { TOOL_LIST } from '../mcp/tool-list.js';
import type { Skill } from '../skill/skill.js';
import { asRecorded, identityOf } from './identity.js';
import type { Accepted, LockEntry, LockedAct, LockedFiles, Reading, Signature } from './lock.js';

/** What suppressions add to the revision changes no act. */
export const engineOf = ({ revisions }: Pick<Scan, 'revisions'>): string => revisions.rules.replace(/\+.*/, '');

/** The first of a name counts: a scan lists a skill's archives last, under its main file. */
export const filesOf = (hashes: Scan['file_hashes']): LockedFiles =>
  Object.fromEntries(hashes.toReversed().map(({ file, sha256 }) => [file, sha256.slice(0, SHORT_DIGITS)]));

export const lockedFilesOf = (skill: Skill): LockedFiles =>
  filesOf(asRecorded(skill).files.map(({ path, sha256 }) => ({ file: path, sha256 })));

function locked({ kind, value, what, trigger, pinned, consent, from, file }: Act): LockedAct {
  const known = Object.entries({ what, trigger, pinned, consent }).filter(([, field]) => field !== null);
  return { kind, value, ...Object.fromEntries(known), from, file };
}

const unlocked = (act: LockedAct): Act => ({ what: null, consent: null, pinned: null, trigger: null, line: 0, ...act });

/**
 * The acts on record as this scan's engine would read them, where the content is not at hand. A file that has not
 * changed does what it did, whatever a newer engine sees in it.
 */
export function actsUnder(
  scan: Pick<Scan, 'acts' | 'file_hashes' | 'revisions'>,
  { engine, acts, files }: Reading,
): Act[] {
  if (engine === engineOf(scan)) return acts.map(unlocked);
  const now = filesOf(scan.file_hashes);
  const isUnchanged = ({ file }: LockedAct) => Object.hasOwn(files, file) && files[file] === now[file];
  // An unknown value that was counted twice would stand for one that is added.
  const recorded = acts.filter((act) => act.value !== null || !isUnchanged(act));
  return [...recorded.map(unlocked), ...scan.acts.filter(isUnchanged)];
}

/** What approving this scan accepts: the findings that count in it, and the unread files that have a hash. */
export function acceptedBy(scan: Scan): Accepted {
  const { findings, unread } = revisedEntries(NO_BASELINE, '', scan, { ids: [] });
  return {
    findings: findings.length > 0 ? findings.map(({ skill: _, reason: __, ...finding }) => finding) : undefined,
    unread: unread.length > 0 ? unread.map(({ file, sha256 }) => ({ file, sha256 })) : undefined,
  };
}

/** Undefined when these approvals accept nothing. */
export function suppressionsOf(approvals: readonly LockEntry[]): Suppressions | undefined {
  // Two approvals of one finding accept one copy of it, not two.
  const distinct = <Item>(listOf: (entry: LockEntry) => readonly Item[] | undefined) => {
    const all = approvals.flatMap((entry) => (listOf(entry) ?? []).map((item) => ({ item, entry })));
    const items = new Map(all.map((one) => [JSON.stringify(one.item), one]));
    return [...items.values()].map(({ item, entry }) => ({ ...item, skill: entry.path, reason: entry.reason ?? '' }));
  };
  const baseline = { findings: distinct(({ findings }) => findings), unread: distinct(({ unread }) => unread) };
  if (baseline.findings.length + baseline.unread.length === 0) return undefined;
  return { entries: [], severities: {}, baseline, source: 'lock', revision: shortDigest(baseline).slice(0, 8) };
}

/** Only an approval accepts findings. */
export function entryOf(
  skill: Skill,
  scan: Scan,
  [path = '', ...links]: readonly string[],
  signature: Signature,
): LockEntry {
  const identity = identityOf(skill);
  return {
    path,
    links: links.length > 0 ? links : undefined,
    kind: skill.kind,
    ...signature,
    ...identity,
    engine: engineOf(scan),
    // The tools are pinned by their hash.
    acts: scan.acts.filter(({ file }) => !(identity.tools_hash && file === TOOL_LIST)).map(locked),
    files: lockedFilesOf(skill),
    ...(signature.state === 'approved' && acceptedBy(scan)),
  };
}

/** `next` in the place of `earlier`. It keeps the links, and what was known of a server that was not asked again. */
export function succeeding(earlier: LockEntry | undefined, next: LockEntry): LockEntry {
  if (earlier === undefined) return next;
  const links = [...new Set([...(earlier.links ?? []), ...(next.links ?? [])])].filter((link) => link !== next.path);
  const linked = { ...next, links: links.length > 0 ? links : undefined };
  if (next.tools_hash !== undefined || earlier.tools_hash === undefined) return linked;
  const findings = [...(next.findings ?? []), ...(earlier.findings ?? []).filter(({ file }) => file === TOOL_LIST)];
  return { ...linked, tools_hash: earlier.tools_hash, findings: findings.length > 0 ? findings : undefined };
}
