import { sha256Of } from '../digest.js';
import { reopen } from '../findings/accept.js';
import type { Scan } from '../findings/scan.js';
import { hasExpired, type Suppressions } from '../findings/suppressions.js';
import { actsUnder, filesOf } from '../lock/entry.js';
import type { Controls, RecordedVersion } from '../policy/controls.js';
import { needsApproval, type Policy } from '../policy/policy.js';
import { contentKey, findingKey, lineageKey, type Ruling, type Standing, type Terms } from './ruling.js';
import { hashesOf, lineageOf, toolsIn } from './shown.js';

const RULED = /\+ruled-\w+/;

const digestOf = (value: unknown) => sha256Of(JSON.stringify(value)).slice(0, 16);

export const termsRevision = (terms: Terms): string => digestOf(terms);

/** The policy that was pushed and those of the server's own files, which add up. */
export function joinedPolicy(pushed: Policy, configured: readonly Policy[]): Policy {
  if (configured.length === 0) return pushed;
  const all = [pushed, ...configured];
  const added = configured
    .flatMap(({ rules = [] }) => rules)
    .map((rule, index) => ({ ...rule, name: rule.name ?? `configured.rules[${index}]` }));
  const leaves = all.flatMap(({ allow_local_suppressions: allows }) => allows ?? []);
  const spared = all
    .find((one) => one.require_approval)
    ?.approval_except?.filter((kind) => !all.some((one) => needsApproval(one, kind)));
  return {
    require_approval: all.some((one) => one.require_approval),
    approval_except: spared,
    rules: [...(pushed.rules ?? []), ...added],
    contact: all.find((one) => one.contact)?.contact,
    allow_local_suppressions: leaves.length > 0 && leaves.every(Boolean),
  };
}

/** The keys of every ruling that may bear on a scan. `hashes` are its content's, besides those that it gives. */
export function keysFor(scan: Scan, hashes: readonly string[]): string[] {
  const lineage = lineageOf(scan);
  const findings = [...scan.findings, ...(scan.suppressed ?? [])].map(({ fingerprint }) => findingKey(fingerprint));
  const contents = [...hashesOf(scan), ...hashes].map(contentKey);
  return [...new Set([...contents, ...(lineage ? [lineageKey(lineage)] : []), ...findings])];
}

/** Takes back what rulings accepted, so that today's can decide. */
export function unruled<Result extends Scan>(scan: Result): Result {
  const { rules } = scan.revisions;
  if (!RULED.test(rules)) return scan;
  return { ...reopen(scan, 'server'), revisions: { ...scan.revisions, rules: rules.replace(RULED, '') } };
}

function acceptedBy(rulings: readonly Ruling[]): Suppressions | undefined {
  const entries = rulings.flatMap(({ fingerprint, reason, expires }) =>
    fingerprint === null ? [] : { fingerprint, reason, expires: expires ?? undefined, expired: false },
  );
  const findings = rulings.flatMap(({ shown, reason, expires }) =>
    (shown?.accepts.findings ?? []).map((one) => ({ ...one, reason, expires })),
  );
  const unread = rulings.flatMap(({ shown, reason, expires }) =>
    (shown?.accepts.unread ?? []).map((one) => ({ ...one, reason, expires })),
  );
  if (entries.length + findings.length + unread.length === 0) return undefined;
  const revision = `ruled-${digestOf(rulings.map(({ id }) => id))}`;
  return { source: 'server', entries, severities: {}, baseline: { findings, unread }, revision };
}

/** The server and a client with its copy both decide by this, so they give the same answer. */
export function controlsOf(standing: Standing, scan: Scan, hashes: readonly string[], now: number): Controls {
  const own = [...hashesOf(scan), ...hashes];
  const lineage = lineageOf(scan);
  const tools = toolsIn(scan.file_hashes);
  const isAbout = (ruling: Ruling) => ruling.hashes.some((hash) => own.includes(hash));
  const isMet = ({ fingerprint }: Ruling) =>
    fingerprint === null || scan.findings.some((finding) => finding.fingerprint === fingerprint);
  const rulings = standing.rulings.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const inForce = rulings.filter((one) => (isAbout(one) || one.hashes.length === 0) && !hasExpired(one, now));
  const ban = inForce.find(({ kind }) => kind === 'ban');
  const versions = rulings.flatMap((ruling): RecordedVersion | [] => {
    const { kind, shown, exempt } = ruling;
    const current = isAbout(ruling);
    if (kind !== 'approval' || !shown || !(current || (lineage !== null && shown.lineage === lineage))) return [];
    const otherTools = tools !== undefined && (toolsIn(shown.files) ?? tools) !== tools;
    const acts = actsUnder(scan, { ...shown, files: filesOf(shown.files) });
    return { current, approved: !hasExpired(ruling, now), exempt, acts, otherTools };
  });
  return {
    authority: 'server',
    policy: standing.policy,
    ban: ban?.reason.replace(/(?<![.!?])$/, '.'),
    versions,
    accepts: ban ? undefined : acceptedBy(inForce.filter(isMet)),
    exclusive: standing.policy.allow_local_suppressions !== true,
  };
}
