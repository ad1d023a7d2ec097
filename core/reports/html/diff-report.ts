import { diffFindings } from '../../findings/diff.js';
import type { Scan } from '../../findings/scan.js';
import type { Skill } from '../../skill/skill.js';
import { actChanges, titlesOfChanges } from '../act-account.js';
import { shownName } from '../component.js';
import { gapOfComparison } from '../diff-gaps.js';
import { takeExcerpts } from '../excerpts.js';
import type { Basis } from '../text/coverage.js';
import { nameOfTarget } from '../text/wording.js';
import { actList } from './acts.js';
import { htmlDocument } from './document.js';
import { findingsSection } from './findings.js';
import { html } from './markup.js';
import { code, fields, section } from './parts.js';
import { coverageSection, MOST_ACTS_ALONE, scored, verdictHeader } from './skill.js';

export interface Compared {
  readonly before: Scan;
  readonly after: Scan;
  readonly oldSkill: Skill;
  readonly newSkill: Skill;
}

const version = (scan: Scan) => html`${scored(scan)} <span class="muted">${code(nameOfTarget(scan))}</span>`;

/** What an update brought and took away. A removed finding is on the old version's lines. */
export function htmlDiffReport({ before, after, oldSkill, newSkill }: Compared, basis: Basis): string {
  const { added, removed, unchanged } = diffFindings(before.findings, after.findings);
  const accepted = after.suppressed ?? [];
  const excerpts = takeExcerpts(newSkill, added, unchanged, accepted);
  const { gained, lost } = actChanges(before, after);
  const titles = titlesOfChanges(before.coverage.complete, after.coverage.complete);
  const identical = before.coverage.complete && after.coverage.complete && before.content_hash === after.content_hash;
  const change = fields([
    ['Before', version(before)],
    ['After', version(after)],
    ['Findings', `${added.length} new, ${removed.length} removed, ${unchanged.length} unchanged`],
    ['Content', identical && 'The two versions are identical.'],
    ['Note', gapOfComparison(before.coverage.complete, after.coverage.complete)],
  ]);
  const body = [
    verdictHeader(after, 1),
    section(2, 'What the update changes', change),
    section(2, titles.gained, actList(gained, MOST_ACTS_ALONE)),
    section(2, titles.lost, actList(lost, MOST_ACTS_ALONE)),
    findingsSection(added, 'new finding', excerpts, 2),
    findingsSection(removed, 'removed finding', takeExcerpts(oldSkill, removed), 2),
    findingsSection(unchanged, 'unchanged finding', excerpts, 2),
    findingsSection(accepted, 'accepted finding', excerpts, 2),
    coverageSection(after.coverage, 2),
  ];
  return htmlDocument(`${before.verdict} → ${after.verdict}, ${shownName(after)}`, body, basis);
}
