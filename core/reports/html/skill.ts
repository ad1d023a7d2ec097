import { type Coverage, type Scan, type Unread, whyUnexamined } from '../../findings/scan.js';
import { isBarred } from '../../policy/decision.js';
import { adviceOn } from '../advice.js';
import { labelOfComponent, shortName, shownName, withRealPaths } from '../component.js';
import type { Excerpts } from '../excerpts.js';
import { labelOf, type Objection, objectionsIn } from '../objections.js';
import { describeAcceptance } from '../text/accepted.js';
import { counted, idOf, nameOfTarget } from '../text/wording.js';
import { actList, actsSection } from './acts.js';
import { findingsSection } from './findings.js';
import { type Content, html, type Markup } from './markup.js';
import { badge, code, type Depth, deeper, fields, heading, isolated, list, section, toneOf } from './parts.js';

const MOST_LISTED = 100;
/** On a page that is about one skill. */
export const MOST_ACTS_ALONE = 2000;

function objectionBlock(objection: Objection): Markup {
  const { detail, acts = [] } = objection;
  return html`<p><strong>${labelOf(objection)}:</strong> ${isolated(detail)}</p>${actList(acts, MOST_LISTED)}`;
}

function meaningOf(scan: Scan): Content {
  const { coverage } = scan;
  const unexamined = whyUnexamined(coverage);
  if (unexamined) return html`<p><strong>Nothing was examined, so do not rely on this:</strong> ${unexamined}.</p>`;
  const advice = adviceOn(scan);
  return [
    advice && html`<p>${advice}</p>`,
    !coverage.complete &&
      html`<p><strong>The scan is incomplete.</strong> What was not examined is listed below, and could hide anything.</p>`,
  ];
}

export const scored = (scan: Scan) =>
  html`${badge(scan.verdict)}${isBarred(scan.decision) && html` ${badge('BLOCKED')}`} <span>risk ${scan.risk_score}/100</span>`;

export function verdictHeader(scan: Scan, depth: Depth): Markup {
  const author = scan.skill_author && html`by ${isolated(shortName(scan.skill_author))} · `;
  const label = labelOfComponent(scan);
  return html`<header>${heading(depth, 'name', isolated(shownName(scan)))}
<p class="muted">${author}${code(nameOfTarget(scan))}${label && html` · ${isolated(label)}`}</p>
<div class="verdict ${toneOf(isBarred(scan.decision) ? 'BLOCKED' : scan.verdict)}"><p class="score">${scored(scan)}</p>${objectionsIn(scan.decision).map(objectionBlock)}${meaningOf(scan)}</div></header>\n`;
}

function unreadRow({ file, reason, sha256, accepted }: Unread): Markup {
  const remarks = [sha256 && `id ${idOf(sha256)}`, accepted && describeAcceptance(accepted)].filter(Boolean);
  return html`${code(file)} ${isolated(reason)} <bdi class="muted">${remarks.join(' · ')}</bdi>`;
}

const isGap = ({ sha256, accepted }: Unread) => sha256 !== undefined && !accepted;

export function coverageSection({ files, unread, layers }: Coverage, depth: Depth): Content {
  const layersThat = (wanted: string) =>
    layers
      .filter(({ status }) => status === wanted)
      .map(({ id, reason }) => html`<div>${code(id)} <bdi class="muted">${reason}</bdi></div>`);
  const [ran, failed, skipped] = ['ran', 'failed', 'skipped'].map(layersThat).map((rows) => rows.length > 0 && rows);
  const gapsFirst = unread.toSorted((a, b) => Number(isGap(b)) - Number(isGap(a)));
  return section(
    depth,
    'What was examined',
    fields([
      ['Read', counted(files, 'file')],
      ['Not read', list(gapsFirst, MOST_LISTED, unreadRow)],
      ['Layers run', ran || 'none'],
      ['Layers failed', failed],
      ['Layers skipped', skipped],
    ]),
  );
}

/** Everything that is particular to one skill. */
export function skillReport(scanned: Scan, excerpts: Excerpts, depth: Depth): Markup {
  const scan = withRealPaths(scanned);
  const inner = deeper(depth);
  return html`${[
    verdictHeader(scan, depth),
    actsSection(scan, inner, depth === 1 ? MOST_ACTS_ALONE : MOST_LISTED),
    findingsSection(scan.findings, 'finding', excerpts, inner),
    findingsSection(scan.suppressed ?? [], 'accepted finding', excerpts, inner),
    coverageSection(scan.coverage, inner),
  ]}`;
}
