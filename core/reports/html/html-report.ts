import type { Scan } from '../../findings/scan.js';
import { VERDICTS, type Verdict } from '../../findings/verdict.js';
import { isBarred } from '../../policy/decision.js';
import { KindTally, labelOfComponent, shownName } from '../component.js';
import type { Excerpts } from '../excerpts.js';
import { concernOf, standingOf } from '../objections.js';
import type { Basis } from '../text/coverage.js';
import { counted, nameOfTarget, numeral } from '../text/wording.js';
import { htmlDocument } from './document.js';
import { type Content, html, type Markup } from './markup.js';
import { badge, code, isolated, leftOut, list, section } from './parts.js';
import { skillReport } from './skill.js';

const MOST_ROWS = 1000;
const MOST_SECTIONS = 200;
const MOST_SECTION_CHARACTERS = 2_000_000;
const MOST_FAILURES = 100;

interface Entry {
  /** Among the scans. An anchor is made of this, and never of a skill's text. */
  readonly position: number;
  readonly rank: number;
  readonly verdict: Verdict;
  readonly name: string;
  readonly row: (name: Content) => Markup;
  details: Markup | undefined;
}

/** Among equal scores, a skill with something to show comes first. */
function rankOf(scan: Scan): number {
  const { coverage, findings, suppressed = [], decision } = scan;
  const hasMore = findings.length + suppressed.length > 0 || decision.warnings !== undefined;
  return concernOf(scan) * 4 + (coverage.complete ? 0 : 2) + Number(hasMore);
}

function rowOf(scan: Scan): Entry['row'] {
  const standing = standingOf(scan.decision);
  const verdict = html`<td>${badge(scan.verdict)}${standing && html`<div><strong>${standing}</strong></div>`}${!scan.coverage.complete && html`<div>incomplete</div>`}</td>
<td class="count">${scan.risk_score}</td>`;
  const label = labelOfComponent(scan);
  const target = html`${code(nameOfTarget(scan))}${label && html` ${isolated(label)}`}`;
  const accepted = scan.suppressed?.length ? `, ${numeral(scan.suppressed.length)} accepted` : '';
  const findings = html`<td><div>${scan.findings[0]?.title}</div>
<div class="muted">${counted(scan.findings.length, 'finding')}${accepted}</div></td>`;
  return (name) => html`<tr>${verdict}<td>${name}<div class="muted">${target}</div></td>${findings}</tr>\n`;
}

function strays(files: number): Content {
  return files > 0 && html`<p class="muted">Not scanned: ${counted(files, 'file')} outside any skill.</p>`;
}

/** The page on a skill that was scanned alone. */
export function htmlScanReport(scan: Scan, excerpts: Excerpts, basis: Basis, strayFiles: number): string {
  const title = `${scan.verdict}, ${isBarred(scan.decision) ? 'blocked, ' : ''}${shownName(scan)}`;
  return htmlDocument(title, [skillReport(scan, excerpts, 1), strays(strayFiles)], basis);
}

/** The page on many skills, worst first. It keeps only what it will show, and counts the rest. */
export class HtmlReport {
  private readonly entries: Entry[] = [];
  private readonly failures: string[] = [];
  private readonly verdicts = new Map<Verdict, number>();
  private readonly kinds = new KindTally();
  private scans = 0;
  private barred = 0;

  add(scan: Scan, excerpts: Excerpts): void {
    const { verdict } = scan;
    this.scans += 1;
    if (isBarred(scan.decision)) this.barred += 1;
    this.kinds.add(scan);
    this.verdicts.set(verdict, (this.verdicts.get(verdict) ?? 0) + 1);
    const rank = rankOf(scan);
    const at = this.entries.findLastIndex((other) => other.rank >= rank) + 1;
    if (at >= MOST_ROWS) return;
    const detailed = at < MOST_SECTIONS && (at === 0 || this.entries[at - 1]?.details !== undefined);
    const details = detailed ? skillReport(scan, excerpts, 2) : undefined;
    this.entries.splice(at, 0, {
      position: this.scans,
      rank,
      verdict,
      name: shownName(scan),
      row: rowOf(scan),
      details,
    });
    this.entries.splice(MOST_ROWS);
    if (detailed) this.dropDetailsPastLimits();
  }

  addFailure(message: string): void {
    this.failures.push(message);
  }

  render(basis: Basis, strayFiles: number): string {
    const { noun, breakdown } = this.kinds;
    const title = counted(this.scans, noun);
    const totals = VERDICTS.flatMap((verdict) => {
      const count = this.verdicts.get(verdict);
      return count ? html`<li>${badge(verdict)} <strong>${numeral(count)}</strong></li>` : [];
    });
    if (this.barred > 0) totals.push(html`<li>${badge('BLOCKED')} <strong>${numeral(this.barred)}</strong></li>`);
    const header = html`<header id="top"><h1 class="name">${title} scanned</h1>${breakdown && html`<p class="muted">${breakdown}</p>`}
${totals.length > 0 && html`<ul class="inline totals">${totals}</ul>`}${strays(strayFiles)}</header>`;
    const sections = this.entries.flatMap(({ position, verdict, details }) => {
      const style = verdict === 'CLEAN' ? 'skill' : 'skill flagged';
      const back = html`<a class="back" href="#top">Back to the table</a>`;
      return details ? html`<section class="${style}" id="skill-${position}">${back}${details}</section>` : [];
    });
    const failures = section(2, 'Not scanned', list(this.failures, MOST_FAILURES, isolated));
    return htmlDocument(title, [header, failures, this.table(sections.length), sections], basis);
  }

  /** The worst skill keeps its details whatever their size. */
  private dropDetailsPastLimits(): void {
    let characters = 0;
    for (const [index, entry] of this.entries.slice(0, MOST_SECTIONS + 1).entries()) {
      characters += String(entry.details ?? '').length;
      if (index === MOST_SECTIONS || (index > 0 && characters > MOST_SECTION_CHARACTERS)) entry.details = undefined;
    }
  }

  private table(detailed: number): Content {
    if (this.scans === 0) return html`<p>There was no skill to scan.</p>`;
    const rows = this.entries.map(({ position, name, row, details }) =>
      row(details ? html`<a href="#skill-${position}">${isolated(name)}</a>` : isolated(name)),
    );
    const { noun } = this.kinds;
    const limits = html`<p>Details follow for the worst ${counted(detailed, noun)}. To see another's, scan it alone.</p>`;
    return section(
      2,
      'Worst first',
      html`${detailed < this.scans && limits}${leftOut(this.scans - rows.length, `more ${noun}`)}
<table><thead><tr><th>Verdict</th><th class="count">Risk</th><th>${noun === 'skill' ? 'Skill' : 'Component'}</th><th>Strongest finding</th></tr></thead>
<tbody>${rows}</tbody></table>`,
    );
  }
}
