import { listActs } from '../../acts/summary.js';
import { type Dossier, type Review, type RulingRecord, whoAsked } from '../../team/review.js';
import { nounOf, shortName } from '../component.js';
import { writeLines } from './acts.js';
import { writeGaps } from './coverage.js';
import { type Medium, Page, styled } from './page.js';
import { table } from './table.js';
import { counted, listed, severityLabel, verdictLabel } from './wording.js';

const dayOf = (time: string) => time.slice(0, 10);

export function reviewTable(reviews: readonly Review[]): string {
  const rows = reviews.map((one) => [
    one.id,
    one.status,
    dayOf(one.created_at),
    one.verdict,
    one.causes.join(', '),
    `${nounOf(one.kind)} ${shortName(one.name ?? one.asked_by[0]?.target ?? '')}`,
    listed(one.asked_by.map(whoAsked), 3),
  ]);
  return table(['Id', 'State', 'Asked', 'Verdict', 'Blocked for', 'Component', 'By'], rows);
}

export function rulingTable(rulings: readonly RulingRecord[]): string {
  const rows = rulings.map((one) => [
    one.id,
    one.kind + (one.exempt ? ', exempt' : ''),
    shortName(one.name ?? one.fingerprint ?? one.content_hash ?? ''),
    one.created_by.name ?? '',
    dayOf(one.created_at),
    one.expires ?? 'never',
    one.reason,
  ]);
  return table(['Id', 'Kind', 'Of', 'By', 'Made', 'Expires', 'Reason'], rows);
}

/** Everything that a scan shows a reviewer. Nothing is left out, since an approval accepts all of it. */
export function writeDossier(page: Page, { scan, gained, excerpts }: Dossier): void {
  const name = scan.skill_name ?? scan.target;
  page.line(verdictLabel(scan.verdict), `  ${nounOf(scan.kind)} ${name}, risk ${scan.risk_score}/100`);
  page.line(styled('dim', `content hash ${scan.content_hash}`));
  for (const { detail } of scan.decision.reasons) page.paragraph(['  - '], detail);
  if (gained?.length) writeLines(page.heading('Gained since the approved version'), listActs(gained));
  if (scan.acts.length > 0) writeLines(page.heading('What it does'), listActs(scan.acts));
  if (scan.findings.length > 0) page.heading(counted(scan.findings.length, 'finding'));
  scan.findings.forEach(({ severity, title, rule_id, file, line_start, fingerprint, evidence }, index) => {
    page.gap().paragraph(['  ', severityLabel(severity)], `${title} (${rule_id})`);
    page.line('    ', styled('cyan', `${file}:${line_start}`), styled('dim', `  fingerprint ${fingerprint}`));
    const lines = excerpts.find(({ finding }) => finding === index)?.lines;
    for (const { number, hit, text } of lines ?? evidence.map((one) => ({ number: null, hit: true, text: [one] }))) {
      const gutter = styled('dim', `  ${hit ? '>' : ' '} ${String(number ?? '').padStart(4)} │ `);
      page.paragraph([gutter], text.join(''), { gutter: true });
    }
  });
  writeGaps(page, scan.coverage);
}

export function reviewReport(review: Review & Dossier, medium: Medium): string {
  const { id, status, closed, asked_by } = review;
  const page = new Page(medium).line(styled('bold', `Request ${id}`), `, ${status}`);
  for (const one of asked_by) {
    page.paragraph(['  '], `Asked by ${whoAsked(one)} on ${dayOf(one.at)}: ${one.reason || 'no reason given'}`);
    page.line('    ', styled('dim', one.target));
  }
  if (closed) page.paragraph(['  '], `Closed by ${closed.name ?? 'somebody'} on ${dayOf(closed.at)}: ${closed.reason}`);
  writeDossier(page.gap(), review);
  return page.toString();
}

const DONE = { approval: 'Approved', ban: 'Banned', acceptance: 'Accepted' } as const;

export function writeRuling(page: Page, ruling: RulingRecord): void {
  const { id, kind, name, content_hash, fingerprint, expires, accepted } = ruling;
  const content = content_hash ? (name ? `${name} (${content_hash})` : content_hash) : 'any content';
  const findings = fingerprint ? `the finding ${fingerprint} in ` : 'the findings of ';
  const until = expires ? ` until ${expires}` : '';
  page.line(`${DONE[kind]} ${kind === 'acceptance' ? findings : ''}${content}${until}, as ${id}.`);
  for (const { rule, title, file } of accepted) page.line(`  Accepts: ${title} (${rule}) in ${file}`);
}
