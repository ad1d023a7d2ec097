import type { Install } from '../install-result.js';
import type { Basis } from './coverage.js';
import { diffReport } from './diff-report.js';
import { type Medium, Page, styled } from './page.js';
import { scanReport } from './scan-report.js';
import { counted, listed } from './wording.js';

const MOST_LISTED = 12;

/** Each skill's report, or on an update what is new in it, and then what was done. */
export function installReport(
  { candidates, packages, refusal, dryRun }: Install,
  medium: Medium,
  basis: Basis,
): string {
  const reports = candidates.flatMap(({ scan, nested, previous }) => [
    previous?.scan ? diffReport(previous.scan, scan, medium, basis) : scanReport(scan, medium, basis),
    ...nested.map((inner) => scanReport(inner, medium, basis)),
  ]);
  const page = new Page(medium);
  if (refusal !== null) page.paragraph([], styled('bold', `Nothing was installed: ${refusal}.`));
  for (const [index, { name, path, previous }] of candidates.entries()) {
    const written = packages[index];
    if (written === undefined) continue;
    const [done, planned] = previous ? ['Updated', 'Would update'] : ['Installed', 'Would install'];
    page.line(
      styled('bold', `${dryRun ? planned : done} ${name}`),
      ` in ${path} (${counted(written.files.length, 'file')})`,
    );
    page.fields('  ', [['Left out', listed(written.leftOut, MOST_LISTED)]]);
  }
  return [...reports, page.toString()].join('\n');
}
