import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SEVERITIES } from '../../../core/findings/finding.js';
import { riskScore } from '../../../core/findings/score.js';
import { verdictOf } from '../../../core/findings/verdict.js';

const finding = (rule_id, severity, confidence = 1, metadata = {}) => ({ rule_id, severity, confidence, metadata });

const findingOf = (severities) =>
  fc.record({
    rule_id: fc.nat(30).map((n) => `T-X-${n}`),
    severity: fc.constantFrom(...severities),
    confidence: fc.nat(100).map((n) => n / 100),
    metadata: fc.constantFrom({}, {}, { indicator: 'a' }, { indicator: 'b' }),
  });
const findings = fc.array(findingOf(SEVERITIES), { maxLength: 30 });

describe('risk score', () => {
  it('is an integer from 0 to 100 that does not depend on order', () => {
    fc.assert(
      fc.property(findings, (all) => {
        const score = riskScore(all);
        expect(Number.isInteger(score) && score >= 0 && score <= 100).toBe(true);
        expect(riskScore(all.toReversed())).toBe(score);
      }),
    );
  });

  it('never falls when a finding is added', () => {
    fc.assert(
      fc.property(findings, findingOf(SEVERITIES), (all, added) => riskScore([...all, added]) >= riskScore(all)),
      { numRuns: 2000 },
    );
  });

  it('stays below 40 on weak findings, however many', () => {
    const weak = fc.array(findingOf(['medium', 'low', 'info']), { maxLength: 200, size: 'max' });
    fc.assert(fc.property(weak, (all) => riskScore(all) < 40));
  });

  it('counts a repeated rule once, and two rules for more than one', () => {
    const high = finding('T-X-1', 'high', 0.8);
    expect(riskScore(Array(50).fill(high))).toBe(56);
    expect(riskScore([high, finding('T-X-2', 'high', 0.8)])).toBe(71);
  });

  it('counts an indicator once when two layers report it', () => {
    const metadata = { indicator: '203.0.113.9' };
    expect(riskScore([finding('A-X-1', 'high', 1, metadata), finding('B-X-1', 'high', 1, metadata)])).toBe(70);
  });

  it('is at least 15 for an incomplete scan', () => {
    expect([riskScore([], true), riskScore([], false)]).toEqual([0, 15]);
  });
});

it.each([
  [0, 'CLEAN'],
  [14, 'CLEAN'],
  [15, 'CAUTION'],
  [39, 'CAUTION'],
  [40, 'SUSPICIOUS'],
  [74, 'SUSPICIOUS'],
  [75, 'MALICIOUS'],
  [100, 'MALICIOUS'],
])('a score of %i is %s', (score, verdict) => {
  expect(verdictOf(score)).toBe(verdict);
});
