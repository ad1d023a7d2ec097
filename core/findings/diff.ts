import type { Finding } from './finding.js';

export interface FindingChanges {
  readonly added: readonly Finding[];
  readonly removed: readonly Finding[];
  /** As the new version has them. */
  readonly unchanged: readonly Finding[];
}

/** Spacing and the order of excerpts do not count. Letter case does: it changes what a URL or a command means. */
function identityOf(finding: Finding): string {
  const evidence = finding.evidence.map((excerpt) => excerpt.normalize().replace(/\s+/g, ' ').trim());
  return JSON.stringify([finding.rule_id, ...evidence.sort()]);
}

/** Pairs each finding with at most one equal among `others`, trying those in the same file first. */
function paired(findings: readonly Finding[], others: readonly Finding[]): Set<Finding> {
  const pairs = new Set<Finding>();
  const taken = new Set<Finding>();
  for (const keyOf of [(finding: Finding) => identityOf(finding) + finding.file, identityOf]) {
    const waiting = new Map<string, Finding[]>();
    for (const other of others.filter((finding) => !taken.has(finding))) {
      const key = keyOf(other);
      const equals = waiting.get(key) ?? [];
      equals.push(other);
      waiting.set(key, equals);
    }
    for (const finding of findings.filter((candidate) => !pairs.has(candidate))) {
      const other = waiting.get(keyOf(finding))?.pop();
      if (other === undefined) continue;
      taken.add(other);
      pairs.add(finding);
    }
  }
  return pairs;
}

/** Compares by rule and evidence, as multisets: a moved finding is unchanged, and a second copy of one is new. */
export function diffFindings(before: readonly Finding[], after: readonly Finding[]): FindingChanges {
  const kept = paired(before, after);
  const known = paired(after, before);
  return {
    added: after.filter((finding) => !known.has(finding)),
    removed: before.filter((finding) => !kept.has(finding)),
    unchanged: after.filter((finding) => known.has(finding)),
  };
}
