import { sha256Of } from '../digest.js';
import { comparePaths } from '../skill/member.js';
import { EVIDENCE_LENGTH, safeText } from '../text/evidence.js';
import { type Finding, type FindingDraft, type Rule, SEVERITIES } from './finding.js';
import { safeMetadata } from './metadata.js';
import { weightOf } from './score.js';
import type { Sites } from './site.js';

export const MAX_FINDINGS_PER_RULE = 100;
const MAX_EVIDENCE_ITEMS = 10;
const DESCRIPTION_LENGTH = 2000;

type Ranked = Pick<Finding, 'rule_id' | 'file' | 'line_start' | 'severity' | 'confidence'>;

function byStrength(a: Ranked, b: Ranked): number {
  return (
    weightOf(b) - weightOf(a) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    comparePaths(a.file, b.file) ||
    a.line_start - b.line_start ||
    comparePaths(a.rule_id, b.rule_id)
  );
}

/** Strongest first, with only the strongest for each rule, file and line. */
export function rankFindings<Item extends Ranked>(findings: readonly Item[]): Item[] {
  const places = new Set<string>();
  return findings.toSorted(byStrength).filter(({ rule_id, line_start, file }) => {
    const place = `${rule_id} ${line_start} ${file}`;
    return !places.has(place) && places.add(place);
  });
}

/** White space is left out of it, because indentation and line endings change without an edit. */
function fingerprintOf({ rule_id, file, matched }: FindingDraft): string {
  const parts = JSON.stringify([rule_id, file]) + matched.trim().replace(/\s+/g, ' ');
  return sha256Of(parts).slice(0, 32);
}

function complete(draft: FindingDraft, rule: Rule, layer: string): Finding {
  return {
    id: `${rule.id}-L${draft.line}`,
    rule_id: rule.id,
    title: draft.title === undefined ? rule.title : safeText(draft.title),
    description: draft.description === undefined ? rule.description : safeText(draft.description, DESCRIPTION_LENGTH),
    severity: draft.severity ?? rule.severity,
    confidence: draft.confidence ?? rule.confidence,
    category: draft.category ?? rule.category,
    detector_layer: layer,
    evidence: (draft.evidence ?? [draft.matched])
      .slice(0, MAX_EVIDENCE_ITEMS)
      .map((text) => safeText(text.trim(), EVIDENCE_LENGTH, draft.file)),
    file: draft.file,
    line_start: draft.line,
    fingerprint: fingerprintOf(draft),
    remediation: rule.remediation,
    metadata: safeMetadata(draft.metadata ?? {}),
  };
}

export interface CompletedFindings {
  readonly findings: readonly Finding[];
  /** One for each rule that had more than `MAX_FINDINGS_PER_RULE`. */
  readonly notes: readonly string[];
}

/** Turns one layer's drafts into findings. Throws when a draft names a rule that the layer did not declare. */
export function completeFindings(
  drafts: readonly FindingDraft[],
  rules: ReadonlyMap<string, Rule>,
  layer: string,
  sites?: Sites,
): CompletedFindings {
  const candidates = drafts.map((draft) => {
    const rule = rules.get(draft.rule_id);
    if (!rule) throw new TypeError(`a finding names the rule ${draft.rule_id}, which the layer does not declare`);
    const { file, line, severity = rule.severity, confidence = rule.confidence } = draft;
    return { rule_id: rule.id, file, line_start: line, severity, confidence, draft, rule };
  });

  const counts = new Map<string, number>();
  const findings: Finding[] = [];
  for (const { draft, rule } of rankFindings(candidates)) {
    const count = (counts.get(rule.id) ?? 0) + 1;
    counts.set(rule.id, count);
    if (count > MAX_FINDINGS_PER_RULE) continue;
    const site = sites?.of(draft);
    findings.push({ ...complete(draft, rule, layer), ...(site && { site }) });
  }
  const notes = [...counts]
    .filter(([, count]) => count > MAX_FINDINGS_PER_RULE)
    .map(([id, count]) => `${id}: the strongest ${MAX_FINDINGS_PER_RULE} of ${count} findings are listed`);
  return { findings, notes };
}
