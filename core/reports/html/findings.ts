import type { Finding, SuppressedFinding } from '../../findings/finding.js';
import { byRule, type Excerpt, type Excerpts, keyOf, MOST_PLACES, MOST_RULES, MOST_STEPS } from '../excerpts.js';
import { describeAcceptance } from '../text/accepted.js';
import { placeOf } from '../text/findings.js';
import { counted, idOf, percent } from '../text/wording.js';
import { type Content, html, type Markup } from './markup.js';
import { badge, code, type Depth, deeper, fields, heading, isolated, leftOut, list, section } from './parts.js';

const MOST_NAMED = 100;
const ESCAPES = /((?:\\u\{[\da-f]{5,6}\}|\\u[\da-f]{4})+)/;

type Shown = Finding | SuppressedFinding;

const withEscapesMarked = (text: string): Content =>
  text.split(ESCAPES).map((part, index) => (index % 2 ? html`<span class="escape">${part}</span>` : part));

function sourceBlock(excerpt: Excerpt | undefined): Content {
  const rows = excerpt?.map(({ number, hit, text }) => {
    const [before, match, after] = text.map(withEscapesMarked);
    const line = html`<code>${before}${text[1] && html`<mark>${match}</mark>`}${after}</code>`;
    return html`<div class="${hit ? 'line hit' : 'line'}"><span class="number">${number}</span>${line}</div>`;
  });
  return rows && html`<div class="source">${rows}</div>`;
}

function quotation(label: string, evidence: readonly string[]): Content {
  const rows = evidence.map((text) => html`<code>${withEscapesMarked(text)}</code>`);
  return rows.length > 0 && html`<div class="quote"><p class="label">${label}</p>${rows}</div>`;
}

function chain({ file, line_start, metadata: { steps = [] } }: Finding, excerpts: Excerpts): Content {
  // A chain within the finding's own line would only repeat it.
  const spread = steps.some((step) => step.file !== file || step.line !== line_start);
  const rows = steps.slice(0, MOST_STEPS).map((step) => {
    const where = html`<span class="muted">at ${code(`${step.file}:${step.line}`)}</span>`;
    return html`<li><p>${isolated(step.action)} ${spread && where}</p>${spread && sourceBlock(excerpts.get(keyOf(step)))}</li>`;
  });
  const rest = leftOut(steps.length - MOST_STEPS, 'more step');
  return (spread || rows.length > 1) && html`<p class="label">Step by step</p><ol class="steps">${rows}</ol>${rest}`;
}

function evidenceOf({ evidence, metadata: { encodings = [] } }: Finding, lines: Excerpt): Content {
  if (encodings.length > 0) return quotation(`Decoded from ${encodings.join(', then ')}`, evidence);
  const unseen = evidence.filter((quoted) => !lines.some(({ text }) => text.join('').includes(quoted)));
  return quotation('Evidence', unseen);
}

function place(finding: Shown, strongest: Finding, excerpts: Excerpts): Markup {
  const { steps = [], context = [], campaign, signature_id, original_severity } = finding.metadata;
  const excerpt = excerpts.get(keyOf(finding));
  const remarks = [
    excerpt?.[0]?.number === null && 'text found inside the file',
    `${percent(finding.confidence)} confidence`,
    original_severity && `overridden from ${original_severity}`,
    finding.payload_hash && `id ${idOf(finding.payload_hash)}`,
  ].filter(Boolean);
  const lines = [finding, ...steps].flatMap((one) => excerpts.get(keyOf(one)) ?? []);
  return html`<div class="place"><p class="where">${finding.severity !== strongest.severity && badge(finding.severity)}
${code(placeOf(finding))} <span class="muted">${remarks.join(' · ')}</span></p>
${finding.title !== strongest.title && html`<p>${finding.title}</p>`}
${sourceBlock(excerpt)}${evidenceOf(finding, lines)}${chain(finding, excerpts)}${fields([
  ['Here', finding.description !== strongest.description && finding.description],
  ['Context', context.join('; ')],
  ['Campaign', campaign],
  ['Signature', signature_id],
  ['Reason', 'suppression' in finding && describeAcceptance(finding.suppression)],
])}</div>`;
}

function named(finding: Shown): Content {
  return [
    code(placeOf(finding)),
    'suppression' in finding && html` ${isolated(describeAcceptance(finding.suppression))}`,
  ];
}

function rule(group: readonly [Shown, ...Shown[]], excerpts: Excerpts, depth: Depth): Markup {
  const [strongest] = group;
  const { severity, title, rule_id, description, remediation } = strongest;
  const about = html`<span class="muted">${rule_id}${group.length > 1 && `, ${counted(group.length, 'place')}`}</span>`;
  return html`<article class="finding">${heading(depth, 'rule', html`${badge(severity)} ${isolated(title)} ${about}`)}
${group.slice(0, MOST_PLACES).map((finding) => place(finding, strongest, excerpts))}${fields([
  ['Also at', list(group.slice(MOST_PLACES), MOST_NAMED, named, 'inline')],
  ['Why it matters', description],
  ['What to do', remediation],
])}</article>\n`;
}

/** Each rule once, with its strongest places on their lines of source. `findings` come strongest first. */
export function findingsSection(findings: readonly Shown[], noun: string, excerpts: Excerpts, depth: Depth): Content {
  const groups = byRule(findings);
  const others = groups.slice(MOST_RULES).flat();
  return section(
    depth,
    counted(findings.length, noun),
    findings.length > 0 && [
      groups.slice(0, MOST_RULES).map((group) => rule(group, excerpts, deeper(depth))),
      list(others, MOST_NAMED, (one) => html`${badge(one.severity)} ${isolated(one.title)} at ${named(one)}`),
    ],
  );
}
