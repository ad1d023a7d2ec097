import type { LayerCoverage, Scan } from '../../findings/scan.js';
import { reaches, VERDICTS, type Verdict } from '../../findings/verdict.js';
import { type Basis, writeBasis } from './coverage.js';
import { type Medium, Page, styled } from './page.js';
import { describeReading } from './scan-report.js';
import { counted, numeral, verdictLabel } from './wording.js';

interface Row {
  readonly target: string;
  readonly verdict: Verdict;
  readonly score: number;
  readonly complete: boolean;
  readonly flagged: boolean;
  readonly strongest: string | undefined;
}

/** Skills that are not flagged are listed only up to here, so that the flagged ones stay on the screen. */
const MOST_UNFLAGGED = 15;
const MOST_UNFETCHED = 5;
const VERDICT_COLUMNS = 'SUSPICIOUS'.length;
const UNDER_TARGET = ' '.repeat(VERDICT_COLUMNS + 8);

/** Whether a skill among many deserves a person's attention. */
export function isFlagged(scan: Scan, flagFrom: Verdict): boolean {
  return reaches(scan.verdict, flagFrom) || !scan.coverage.complete;
}

/** The end of a report on many skills. It keeps one short row of each scan. */
export class Summary {
  private readonly rows: Row[] = [];
  private readonly failures: string[] = [];
  private readonly layers = new Map<string, LayerCoverage>();
  private readonly unfetched: string[] = [];
  private files = 0;

  constructor(private readonly flagFrom: Verdict) {}

  add(scan: Scan): void {
    const { complete, files, layers } = scan.coverage;
    this.rows.push({
      target: scan.target,
      verdict: scan.verdict,
      score: scan.risk_score,
      complete,
      flagged: isFlagged(scan, this.flagFrom),
      strongest: scan.verdict === 'CLEAN' ? undefined : scan.findings[0]?.title,
    });
    this.files += files;
    for (const layer of layers) {
      if (layer.id === 'url_crawler' && layer.status === 'ran' && layer.reason)
        this.unfetched.push(`${scan.target}: ${layer.reason}`);
      if (layer.status === 'ran') this.layers.set(layer.id, { ...layer, reason: null });
      else if (layer.status === 'skipped' && !this.layers.has(layer.id)) this.layers.set(layer.id, layer);
    }
  }

  addFailure(message: string): void {
    this.failures.push(message);
  }

  render(medium: Medium, basis: Basis, run: { readonly ms: number; readonly strayFiles: number }): string {
    const page = new Page(medium).line(styled('bold', 'Summary, worst first'));
    this.writeRows(page);
    if (this.failures.length > 0) page.heading('Not scanned');
    for (const failure of this.failures) page.paragraph(['  - '], failure);
    this.writeUnfetched(page);
    writeBasis(page, describeReading(this.files, run.ms, run.strayFiles), [...this.layers.values()], basis);
    this.writeTotals(page);
    return page.toString();
  }

  private writeRows(page: Page): void {
    let unflagged = 0;
    for (const row of this.rows.toSorted((a, b) => b.score - a.score)) {
      if (!row.flagged && ++unflagged > MOST_UNFLAGGED) continue;
      const verdict = verdictLabel(row.verdict, row.verdict.padEnd(VERDICT_COLUMNS));
      const incomplete = row.complete ? '' : styled('yellow', '  (incomplete)');
      page.line('  ', verdict, ` ${String(row.score).padStart(3)}  `, row.target, incomplete);
      if (row.strongest) page.paragraph([UNDER_TARGET], styled('dim', row.strongest));
    }
    if (unflagged > MOST_UNFLAGGED) {
      page.paragraph(['  '], `and ${numeral(unflagged - MOST_UNFLAGGED)} more not flagged; --format json lists them`);
    }
    if (this.rows.some((row) => !row.flagged && row.strongest)) {
      page.gap().paragraph([], 'To see the findings of a CAUTION skill, scan it alone.');
    }
  }

  private writeUnfetched(page: Page): void {
    if (this.unfetched.length > 0) page.heading('Links');
    for (const note of this.unfetched.slice(0, MOST_UNFETCHED)) page.paragraph(['  - '], note);
    const others = this.unfetched.length - MOST_UNFETCHED;
    if (others > 0) page.paragraph(['  - '], `${counted(others, 'more skill')}; --format json lists them`);
  }

  private writeTotals(page: Page): void {
    const totals = VERDICTS.flatMap((verdict, index) => {
      const count = this.rows.filter((row) => row.verdict === verdict).length;
      const text = `${numeral(count)} ${verdict.toLowerCase()}`;
      return [index === 0 ? '' : ', ', count === 0 ? text : verdictLabel(verdict, text)];
    });
    const incomplete = this.rows.filter((row) => !row.complete).length;
    page
      .gap()
      .line(
        styled('bold', `${counted(this.rows.length, 'skill')}: `),
        ...totals,
        incomplete > 0 ? `; ${numeral(incomplete)} incomplete` : '',
        this.failures.length > 0 ? `; ${numeral(this.failures.length)} more not scanned` : '',
      );
  }
}
