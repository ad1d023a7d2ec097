import { type Scan, whyUnexamined } from '../../findings/scan.js';
import { isBarred } from '../../policy/decision.js';
import { adviceOn } from '../advice.js';
import { labelOfComponent, nounOf, shortName, shownName, withRealPaths } from '../component.js';
import { offerToAccept, writeSuppressed } from './accepted.js';
import { writeActs } from './acts.js';
import { type Basis, writeBasis, writeGaps } from './coverage.js';
import { writeFindings, writeReasons } from './findings.js';
import { writeObjections } from './objections.js';
import { type Medium, Page, styled } from './page.js';
import { counted, duration, nameOfTarget, verdictLabel } from './wording.js';

const incomplete = ({ kind }: Scan) =>
  `The scan is incomplete: part of this ${nounOf(kind === 'file' ? 'skill' : kind)} was not examined (see below), and could hide anything.`;

function writeHeadline(page: Page, scan: Scan): void {
  const name = shownName(scan);
  const author = scan.skill_author ? ` by ${shortName(scan.skill_author)}` : '';
  const blocked = isBarred(scan.decision) ? styled(['bold', 'red'], ', BLOCKED') : '';
  page.paragraph(
    [verdictLabel(scan.verdict), blocked, `  risk ${scan.risk_score}/100  `],
    styled('bold', name + author),
  );
  page.line(styled('dim', nameOfTarget(scan)));
  const label = labelOfComponent(scan);
  if (label) page.line(styled('dim', label));
}

/** The verdict, whose it is, and what to do about it. */
export function writeVerdict(page: Page, scan: Scan, allActs = false): void {
  writeHeadline(page, scan);
  page.gap();
  writeObjections(page, scan, allActs);
  const advice = adviceOn(scan);
  const unexamined = whyUnexamined(scan.coverage);
  if (unexamined) page.paragraph([], styled('yellow', `Nothing was examined, so do not rely on this: ${unexamined}.`));
  else if (advice) page.paragraph([], advice);
  if (!scan.coverage.complete) page.paragraph([], styled('yellow', incomplete(scan)));
}

/** Everything that is particular to one skill. */
export function scanDetails(scanned: Scan, medium: Medium): Page {
  const scan = withRealPaths(scanned);
  const page = new Page(medium);
  writeVerdict(page, scan, medium.allActs);
  writeActs(page, scan, medium.allActs ?? false);
  writeFindings(page, scan.findings);
  writeSuppressed(page, scan);
  writeGaps(page, scan.coverage);
  return page;
}

/** For one among many that is not flagged: what it does and why it is not `CLEAN`, without the advice. */
export function scanInBrief(scanned: Scan, medium: Medium): Page {
  const scan = withRealPaths(scanned);
  const page = new Page(medium);
  writeHeadline(page, scan);
  writeObjections(page, scan, medium.allActs);
  writeActs(page, scan, medium.allActs ?? false);
  if (scan.verdict !== 'CLEAN') writeReasons(page, scan.findings, `Why it is ${scan.verdict}`);
  return page;
}

export function describeReading(files: number, ms: number, strayFiles = 0): string {
  const strays =
    strayFiles > 0 ? `; ${counted(strayFiles, 'file')} outside any skill not scanned (see --list-strays)` : '';
  return `${counted(files, 'file')} in ${duration(ms)}${strays}`;
}

/** The report on a skill that was scanned alone. */
export function scanReport(scan: Scan, medium: Medium, basis: Basis, strayFiles = 0): string {
  const page = scanDetails(scan, medium);
  offerToAccept(page, scan, basis);
  writeBasis(page, describeReading(scan.coverage.files, scan.duration_ms, strayFiles), scan.coverage.layers, basis);
  return page.toString();
}
