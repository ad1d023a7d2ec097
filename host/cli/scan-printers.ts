import type { Rule } from '../../core/findings/finding.js';
import { jsonText } from '../../core/reports/json-text.js';
import { SarifLog } from '../../core/reports/sarif/sarif-log.js';
import { scanResult } from '../../core/reports/scan-result.js';
import type { Basis } from '../../core/reports/text/coverage.js';
import type { Medium } from '../../core/reports/text/page.js';
import { scanDetails, scanInBrief, scanReport } from '../../core/reports/text/scan-report.js';
import { isFlagged, Summary } from '../../core/reports/text/summary.js';
import type { Quote, Scanned } from '../services/scan-sources.js';
import { skillPlace } from './skill-place.js';

/** Turns scans into one format as they come. Each method returns the text to print now. */
export interface ScanPrinter {
  add(scanned: Scanned): string;
  /** Given by a format that shows lines of source. */
  readonly quote?: Quote;
  /** Hears of an input that gave no scan. */
  addFailure?(message: string): void;
  /** Called only when the run has a result, which may be that no skill changed. */
  end?(): string;
}

export const jsonLinesPrinter: ScanPrinter = { add: ({ scan }) => `${jsonText(scanResult(scan))}\n` };

export const jsonObjectPrinter: ScanPrinter = { add: ({ scan }) => `${jsonText(scanResult(scan), 2)}\n` };

export function jsonArrayPrinter(): ScanPrinter {
  let count = 0;
  return {
    add: ({ scan }) => `${count++ === 0 ? '[' : ','}\n${jsonText(scanResult(scan), 2).replace(/^/gm, '  ')}`,
    end: () => (count === 0 ? '[]\n' : '\n]\n'),
  };
}

export function sarifPrinter(rules: readonly Rule[]): ScanPrinter {
  const log = new SarifLog(rules);
  return {
    add({ scan }) {
      log.add(scan, skillPlace(scan));
      return '';
    },
    addFailure: (message) => log.addFailure(message),
    end: () => `${jsonText(log, 2)}\n`,
  };
}

export async function markdownPrinter(notices: readonly string[]): Promise<ScanPrinter> {
  const { MarkdownReport } = await import('../../core/reports/markdown/markdown-report.js');
  const report = new MarkdownReport(notices);
  return {
    add({ scan }) {
      report.add(scan);
      return '';
    },
    addFailure: (message) => report.addFailure(message),
    end: () => report.toString(),
  };
}

interface Frame {
  readonly medium: Medium;
  readonly basis: Basis;
  readonly strayFiles: number;
}

export function reportPrinter({ medium, basis, strayFiles }: Frame): ScanPrinter {
  return { add: ({ scan }) => scanReport(scan, medium, basis, strayFiles) };
}

export async function htmlPrinter({ basis, strayFiles }: Frame, alone: boolean): Promise<ScanPrinter> {
  const { HtmlReport, htmlScanReport } = await import('../../core/reports/html/html-report.js');
  const { excerptsOfScan: quote } = await import('../../core/reports/excerpts.js');
  if (alone)
    return { quote, add: ({ scan, excerpts = new Map() }) => htmlScanReport(scan, excerpts, basis, strayFiles) };
  const report = new HtmlReport();
  return {
    quote,
    add({ scan, excerpts = new Map() }) {
      report.add(scan, excerpts);
      return '';
    },
    addFailure: (message) => report.addFailure(message),
    end: () => report.render(basis, strayFiles),
  };
}

export function summaryPrinter({ medium, basis, strayFiles }: Frame): ScanPrinter {
  const summary = new Summary();
  return {
    add({ scan }) {
      summary.add(scan);
      const flagged = isFlagged(scan);
      if (!flagged && scan.verdict === 'CLEAN' && !scan.decision.warnings && !medium.allActs) return '';
      return (flagged ? scanDetails : scanInBrief)(scan, medium).gap().divider().toString();
    },
    addFailure: (message) => summary.addFailure(message),
    end: () => summary.render(medium, basis, { ms: performance.now(), strayFiles }),
  };
}
