import type { Rule } from '../../findings/finding.js';
import { type Medium, Page, styled } from './page.js';
import { counted, groupBy, percent, severityLabel } from './wording.js';

type LayerRule = Rule & { readonly layer: string };

export function ruleList(rules: readonly LayerRule[], medium: Medium): string {
  const page = new Page(medium).paragraph([], `${counted(rules.length, 'rule')}. "svc rules ID" explains one.`);
  const idColumns = Math.max(0, ...rules.map((rule) => rule.id.length)) + 2;
  for (const [category, members] of groupBy(rules, (rule) => rule.category)) {
    page.heading(category);
    for (const rule of members)
      page.paragraph(['  ', rule.id.padEnd(idColumns), severityLabel(rule.severity)], rule.title);
  }
  return page.toString();
}

export function ruleDetails(rule: LayerRule, medium: Medium): string {
  return new Page(medium)
    .paragraph([`${rule.id}  `], styled('bold', rule.title))
    .gap()
    .fields('', [
      ['Severity', `${rule.severity}, at ${percent(rule.confidence)} confidence before context is weighed`],
      ['Category', rule.category],
      ['Layer', rule.layer],
      ['Why it matters', rule.description],
      ['What to do', rule.remediation],
      ['References', rule.references?.join(', ') ?? ''],
    ])
    .toString();
}
