import type { Log, Message, Notification, ReportingDescriptor, Result, Suppression } from 'sarif';
import { describeAct } from '../../acts/summary.js';
import { sha256Of } from '../../digest.js';
import { type Acceptance, type Finding, type Rule, SEVERITIES, type Severity } from '../../findings/finding.js';
import { type Scan, whyUnexamined } from '../../findings/scan.js';
import { weightOf } from '../../findings/score.js';
import { printable, shorten } from '../../text/evidence.js';
import { VERSION } from '../../version.js';
import { publishedSummary } from '../act-account.js';
import { publishedComponent } from '../component.js';
import { type Objection, objectionsIn } from '../objections.js';
import { locationOf, positionOf, type SkillPlace } from './location.js';
import { objectionRule } from './objection-rules.js';

const LEVELS = { critical: 'error', high: 'error', medium: 'warning', low: 'note', info: 'note' } as const;

/** Inside GitHub's band of the same name. It has none for `info`. */
const SECURITY_SEVERITY: Record<Severity, string> = {
  critical: '9.5',
  high: '8.0',
  medium: '5.5',
  low: '2.0',
  info: '0.1',
};

/** GitHub refuses a log that goes past either. */
const MOST_RESULTS = 25_000;
const LONGEST_DESCRIPTION = 1024;
/** It refuses a large file too. */
const MOST_SUMMARIES = 1000;
/** For one reason, so that one component's acts do not crowd out the others' findings. */
const MOST_ACTS = 100;

/** In a SARIF message, brackets make a link and braces a placeholder. A skill's text must make neither. */
function message(text: string): Message {
  const inert = printable(text).replace(/[[\]\\]/g, '\\$&');
  return { text: inert.replace(/[{}]/g, '$&$&') };
}

function descriptorOf(rule: Omit<Rule, 'id'>, id: string, severity: Severity): ReportingDescriptor {
  const description = (text: string) => ({ text: shorten(text || id, LONGEST_DESCRIPTION) });
  return {
    id,
    name: id.replaceAll('-', '_'),
    shortDescription: description(rule.title),
    fullDescription: description(rule.description),
    help: { text: [rule.description, rule.remediation, ...(rule.references ?? [])].join('\n\n').trim() || id },
    defaultConfiguration: { level: LEVELS[severity] },
    properties: { tags: ['security', rule.category], 'security-severity': SECURITY_SEVERITY[severity] },
  };
}

function suppressionOf({ source, reason, expires }: Acceptance): Suppression {
  return {
    kind: 'external',
    status: 'accepted',
    ...(reason && { justification: reason }),
    properties: { source, expires },
  };
}

/** The `#key` of an entry of a settings file, so that its alerts stay its own when its neighbours change. */
const entryOf = ({ target, placement }: Scan) =>
  placement && target.startsWith(`${placement.location}#`) ? target.slice(placement.location.length) : '';

/** One SARIF 2.1.0 run over any number of scans. */
export class SarifLog {
  private readonly results: { readonly weight: number; readonly result: Result }[] = [];
  private dropped = 0;
  private readonly skills: object[] = [];
  private unsummarized = 0;
  private readonly notifications: Notification[] = [];
  private complete = true;
  /** The most severe finding of each rule. GitHub ranks an alert by its rule's severity alone. */
  private readonly worst = new Map<string, Finding>();
  /** Describes a rule when none of its findings counts. */
  private readonly suppressedOnly = new Map<string, Finding>();
  private readonly objectionRules = new Map<string, ReportingDescriptor>();
  private readonly occurrences = new Map<string, number>();

  /** A rule that is missing from `rules` is described by its finding. */
  constructor(private readonly rules: readonly Rule[] = []) {}

  add(scan: Scan, place: SkillPlace): this {
    for (const finding of scan.findings) {
      const worst = this.worst.get(finding.rule_id);
      if (!worst || SEVERITIES.indexOf(finding.severity) < SEVERITIES.indexOf(worst.severity)) {
        this.worst.set(finding.rule_id, finding);
      }
      this.results.push({ weight: weightOf(finding), result: this.resultOf(finding, scan, place) });
    }
    for (const finding of scan.suppressed ?? []) {
      this.suppressedOnly.set(finding.rule_id, this.suppressedOnly.get(finding.rule_id) ?? finding);
      const result = { ...this.resultOf(finding, scan, place), suppressions: [suppressionOf(finding.suppression)] };
      // Below every finding that counts, should the log have to be cut.
      this.results.push({ weight: -1, result });
    }
    for (const objection of objectionsIn(scan.decision)) this.addObjection(objection, scan, place);
    if (this.results.length > 2 * MOST_RESULTS) this.keepStrongest();
    if (!scan.coverage.complete) this.notifyIncomplete(scan);
    this.summarize(scan);
    return this;
  }

  /** Records an input that gave no scan at all. */
  addFailure(reason: string): this {
    this.complete = false;
    this.notifications.push({ level: 'error', message: message(reason) });
    return this;
  }

  toJSON(): Log {
    this.keepStrongest();
    const { dropped } = this;
    // The standard wants the list on every result of a run, or on none.
    const unsuppressed = this.suppressedOnly.size > 0 ? { suppressions: [] } : {};
    const results = this.results.map(({ result }) => ({ ...unsuppressed, ...result }));
    const notifications = [...this.notifications];
    if (dropped > 0) {
      const text = `The ${dropped} weakest findings are left out, because GitHub takes ${MOST_RESULTS} at most.`;
      notifications.push({ level: 'warning', message: { text } });
    }
    const rules = [...new Map([...this.suppressedOnly, ...this.worst])]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([id, finding]) => descriptorOf(this.rules.find((rule) => rule.id === id) ?? finding, id, finding.severity));
    const executionSuccessful = notifications.every(({ level }) => level !== 'error');
    return {
      $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
      version: '2.1.0',
      runs: [
        {
          tool: { driver: { name: 'svc', version: VERSION, rules: [...rules, ...this.objectionRules.values()] } },
          invocations: [
            { executionSuccessful, toolExecutionNotifications: notifications, properties: { complete: this.complete } },
          ],
          results,
          properties: { skills: this.skills, skills_left_out: this.unsummarized },
        },
      ],
    };
  }

  private summarize(scan: Scan): void {
    const { target, verdict, coverage } = scan;
    const { kind, agent, scope } = publishedComponent(scan);
    if (this.skills.length >= MOST_SUMMARIES) this.unsummarized += 1;
    else
      this.skills.push({
        target,
        kind,
        agent,
        scope,
        verdict,
        complete: coverage.complete,
        act_summary: publishedSummary(scan),
      });
  }

  /** A result at each act, or else at the start of the component. */
  private addObjection(objection: Objection, scan: Scan, place: SkillPlace): void {
    const { cause, authority, detail, blocks, acts = [] } = objection;
    const rule = objectionRule(objection);
    this.objectionRules.set(rule.id, rule);
    for (const act of acts.length > 0 ? acts.slice(0, MOST_ACTS) : [undefined]) {
      const position = positionOf(place, act?.file ?? scan.file_hashes[0]?.file ?? '', act?.line ?? 1);
      const inArchive = position.inArchive === null ? '' : ` (in the archive, at ${position.inArchive})`;
      const identity = JSON.stringify([rule.id, act?.kind, act?.value, act?.what]);
      const result: Result = {
        ruleId: rule.id,
        level: blocks ? 'error' : 'warning',
        message: message(act ? `${describeAct(act)}${inArchive}. ${detail}` : detail),
        locations: [locationOf(position)],
        partialFingerprints: { 'svcFinding/v1': this.fingerprint(position.uri + entryOf(scan), identity) },
        properties: { cause, authority, verdict: scan.verdict, ...(act && { act }) },
      };
      // What blocks is the last to go, should the log have to be cut.
      this.results.push({ weight: blocks ? Number.MAX_SAFE_INTEGER : 0, result });
    }
  }

  private keepStrongest(): void {
    this.dropped += this.results.sort((a, b) => b.weight - a.weight).splice(MOST_RESULTS).length;
  }

  private resultOf(finding: Finding, scan: Scan, place: SkillPlace): Result {
    const position = positionOf(place, finding.file, finding.line_start);
    const inArchive = position.inArchive === null ? '' : ` (in the archive, at ${position.inArchive})`;
    const excerpt = finding.evidence.length > 0 ? `: ${finding.evidence.join(' … ')}` : '';
    const steps = (finding.metadata.steps ?? []).map(({ file, line, action }) => ({
      location: { ...locationOf(positionOf(place, file, line)), message: message(action) },
    }));
    return {
      ruleId: finding.rule_id,
      level: LEVELS[finding.severity],
      message: message(finding.title + inArchive + excerpt),
      locations: [locationOf(position)],
      // Not `primaryLocationLineHash`: GitHub's uploader works that out, and warns of any other value that it finds.
      partialFingerprints: { 'svcFinding/v1': this.fingerprint(position.uri + entryOf(scan), finding.fingerprint) },
      ...(steps.length > 0 && { codeFlows: [{ threadFlows: [{ locations: steps }] }] }),
      properties: {
        evidence: finding.evidence,
        confidence: finding.confidence,
        category: finding.category,
        verdict: scan.verdict,
        ...(finding.metadata.campaign && { campaign: finding.metadata.campaign }),
      },
    };
  }

  /** The same line in two skills is two alerts, and so is the same line twice in one file. */
  private fingerprint(uri: string, identity: string): string {
    const hash = sha256Of(`${uri}\n${identity}`).slice(0, 16);
    const occurrence = (this.occurrences.get(hash) ?? 0) + 1;
    this.occurrences.set(hash, occurrence);
    return `${hash}:${occurrence}`;
  }

  private notifyIncomplete({ target, coverage }: Scan): void {
    const incomplete = `The scan of ${target} is incomplete`;
    this.complete = false;
    const unexamined = whyUnexamined(coverage);
    if (unexamined) this.addFailure(`${incomplete}: ${unexamined}`);
    for (const { id, status, reason } of coverage.layers) {
      if (status === 'failed') this.addFailure(`${incomplete}: the layer ${id} failed: ${reason}`);
    }
    for (const { file, reason } of coverage.unread.filter(({ accepted }) => !accepted)) {
      this.notifications.push({ level: 'warning', message: message(`${incomplete}: ${file} was not read: ${reason}`) });
    }
  }
}
