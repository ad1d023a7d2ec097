import fc from 'fast-check';
import { expect, it } from 'vitest';
import { excerptsOfScan } from '../../../../core/reports/excerpts.js';
import { htmlDiffReport } from '../../../../core/reports/html/diff-report.js';
import { HtmlReport, htmlScanReport } from '../../../../core/reports/html/html-report.js';
import { actWith, coverageWith, findingWith, HOSTILE_TEXT, RAW_CONTROL, scanWith } from '../../../support/scans.js';

const BASIS = { intelligence: { source: 'bundled', updated_at: '2026-01-01' }, now: 0 };
const alone = (scan) => htmlScanReport(scan, new Map(), BASIS, 0);

/** The three kinds of page, with this text in every field that a skill, a plugin or a feed can fill. */
function pagesWith(text) {
  const steps = [1, 2].map((line) => ({ file: text, line, action: text }));
  const metadata = { steps, encodings: [text], context: [text], campaign: text, signature_id: text };
  const words = { rule_id: text, title: text, description: text, remediation: text, payload_hash: text };
  const finding = findingWith({ ...words, file: text, line_start: 1, evidence: [`${text}.`], metadata });
  const accepted = { source: 'baseline', reason: text, expires: text };
  const scan = scanWith({
    target: text,
    skill_name: text,
    skill_author: text,
    findings: Array(7).fill(finding),
    suppressed: [{ ...finding, suppression: accepted }],
    acts: [1, 2].map((line) => actWith({ kind: 'sends', value: text, what: text, trigger: text, file: text, line })),
    coverage: coverageWith({
      complete: false,
      unread: [{ file: text, reason: text, sha256: text, accepted }],
      layers: ['ran', 'failed', 'skipped'].map((status) => ({ id: text, status, reason: text })),
    }),
  });
  const skill = { files: [{ path: text, type: 'text', bytes: Buffer.from(`${text.replace(/[\r\n]/g, '')}\nend`) }] };
  const basis = { intelligence: { source: text, updated_at: text }, now: 0 };
  const many = new HtmlReport();
  many.add(scan, excerptsOfScan(skill, scan));
  many.addFailure(text);
  return [
    htmlScanReport(scan, excerptsOfScan(skill, scan), basis, 0),
    many.render(basis, 0),
    htmlDiffReport({ before: scanWith(), after: scan, oldSkill: { files: [] }, newSkill: skill }, basis),
  ].join('');
}

/** Every tag and stray angle bracket, but for the marks that the page puts on escapes and matches. */
const tagsOf = (page) =>
  page
    .replace(/<span class="escape">[^<>]*<\/span>|<\/?mark>/g, '')
    .match(/<[^<>]*>|[<>]/g)
    .join('');

it('has the same tags whatever the fields hold', () => {
  const markup = fc.constantFrom(
    ...['<script>', '</code>', '</title>', '</style>', '<!--', '"', "'", '<', '>', '&lt;', ' onload=', '\u2067'],
    ...['[a](https://example.test)', HOSTILE_TEXT],
  );
  const pieces = fc.array(fc.oneof(markup, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 8 });
  const plain = tagsOf(pagesWith('x'));
  fc.assert(
    fc.property(pieces, (parts) => {
      const pages = pagesWith(`x${parts.join('')}`);
      expect(tagsOf(pages)).toBe(plain);
      expect(pages).not.toMatch(RAW_CONTROL);
      expect(pages).not.toContain('&lt;');
    }),
  );
});

it('does not call a skill safe or harmful on what was not examined', () => {
  const gap = alone(scanWith({ verdict: 'CAUTION', findings: [], coverage: coverageWith({ complete: false }) }));
  expect(gap).toContain('The scan is incomplete');
  expect(gap).not.toContain('something powerful');
  const unread = alone(scanWith({ verdict: 'CLEAN', findings: [], coverage: coverageWith({ files: 0 }) }));
  expect(unread).toContain('Nothing was examined');
  expect(unread).not.toContain('No sign of an attack');
});

it('stays small with thousands of findings, and accounts for each', () => {
  const findings = Array.from({ length: 5000 }, (_, n) => findingWith({ rule_id: `R-${n % 50}`, line_start: n }));
  const page = alone(scanWith({ findings }));
  expect(page.length).toBeLessThan(500_000);
  expect(page).toContain('Left out: 900 more items');
  expect(page.match(/SKILL\.md:\d+/g)).toHaveLength(5000 - 900);
});

it('keeps the worst of thousands of skills, and links only to sections that it has', () => {
  const report = new HtmlReport();
  for (let n = 0; n < 3000; n++) report.add(scanWith({ risk_score: n % 100 }), new Map());
  const page = report.render(BASIS, 0);
  const all = (pattern) => [...page.matchAll(pattern)].map(([, found]) => found);
  const scores = all(/<td class="count">(\d+)/g).map(Number);
  expect(scores).toEqual(Array.from({ length: 1000 }, (_, row) => 99 - Math.floor(row / 30)));
  expect(all(/href="#(skill-\d+)/g)).toEqual(all(/id="(skill-\d+)/g));
  expect(all(/id="(skill-\d+)/g)).toHaveLength(200);
  expect(page).toContain('Left out: 2,000 more skills');
});
