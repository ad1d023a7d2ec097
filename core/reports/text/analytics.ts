import { type AnalyticsSummary, COMPARED_DAYS } from '../../analytics/results.js';
import { VERDICTS } from '../../findings/verdict.js';
import { type Medium, Page, type Span, styled } from './page.js';
import { counted, numeral, percent, verdictLabel } from './wording.js';

const BAR_COLUMNS = 30;
const MOST_BARS = 32;

type Bar = readonly [label: string, count: number, paint?: (text: string) => Span];

/** A count above zero always gets a mark, however small beside the largest. */
function writeBars(page: Page, heading: string, bars: readonly Bar[], note = (_count: number) => ''): void {
  if (bars.length === 0) return;
  const largest = Math.max(1, ...bars.map(([, count]) => count));
  const labelColumns = Math.max(...bars.map(([label]) => label.length));
  page.heading(heading);
  for (const [label, count, paint = (text: string) => styled('cyan', text)] of bars) {
    const figures = `${numeral(count).padStart(numeral(largest).length)}${note(count)}`;
    const bar = '█'.repeat(Math.ceil((count / largest) * BAR_COLUMNS));
    page.line(`  ${label.padEnd(labelColumns)}  ${figures}`, bar && paint(`  ${bar}`));
  }
}

function describeChange({ days, period_comparison: change }: AnalyticsSummary): string {
  const span = counted(days ?? COMPARED_DAYS, 'day');
  const share =
    change.previous_count === 0 ? '' : ` (${change.change_percent > 0 ? '+' : ''}${change.change_percent}%)`;
  return `${counted(change.current_count, 'scan')} in the last ${span}, ${numeral(change.previous_count)} in the ${span} before${share}`;
}

export function analyticsReport(summary: AnalyticsSummary, medium: Medium): string {
  const { days, total_scans: scans, series, anomalies } = summary;
  const span = days === null ? 'all time' : `the last ${counted(days, 'day')}`;
  const page = new Page(medium).line(styled('bold', `Scans of ${span}`)).fields('  ', [
    ['Scans', numeral(scans)],
    ['Findings', numeral(summary.total_findings)],
    ['Average risk', scans === 0 ? '' : String(summary.avg_risk_score)],
    ['Change', describeChange(summary)],
  ]);
  if (scans === 0) return page.toString();

  const verdicts = VERDICTS.map(
    (name): Bar => [name, summary.verdict_breakdown[name], (bar) => verdictLabel(name, bar)],
  );
  writeBars(page, 'Verdicts', verdicts, (count) => percent(count / scans).padStart(6));
  const charted = series.slice(series.findIndex(({ value }) => value > 0)).slice(-MOST_BARS);
  writeBars(
    page,
    `Scans, ${summary.period} (UTC)`,
    charted.map(({ bucket, value }) => [bucket, value]),
  );
  writeBars(
    page,
    'Findings by rule',
    summary.top_rules.map(({ rule_id, count }) => [rule_id, count]),
  );
  writeBars(
    page,
    'Findings by layer',
    summary.layers.map(({ layer, findings_count }) => [layer, findings_count]),
  );
  if (anomalies.length > 0) page.heading('Anomalies');
  for (const { message } of anomalies) page.paragraph(['  - '], message);
  return page.toString();
}
