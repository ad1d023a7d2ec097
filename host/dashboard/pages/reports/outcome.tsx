import { whyUnexamined } from '../../../../core/findings/scan.js';
import { riskScore } from '../../../../core/findings/score.js';
import { reaches, type Verdict, verdictOf } from '../../../../core/findings/verdict.js';
import { VerdictBadge } from '../../components/badges.js';
import { Untrusted } from '../../components/untrusted.js';
import type { Report } from './report.js';
import { nameOf } from './skill-table.js';

const ADVICE: Record<Verdict, string> = {
  MALICIOUS:
    'Do not install this skill: it behaves like malware. If an agent has used it, remove it and replace the keys and passwords that it could reach.',
  SUSPICIOUS: 'Read the findings before you install this skill. It does what attacks do and honest skills seldom need.',
  CAUTION: 'It does something powerful. Install it if you trust its source and the findings fit its purpose.',
  CLEAN: 'No sign of an attack was found. That is no guarantee: give it only the access that it needs.',
};

export function Outcome({ report }: { report: Report }) {
  const { verdict, risk_score, findings, coverage } = report;
  const unexamined = whyUnexamined(coverage);
  // A verdict that a gap alone has raised gets no advice, which would speak of findings.
  const earned = !unexamined && reaches(verdictOf(riskScore(findings)), verdict);
  return (
    <section class={`outcome stack ${verdict.toLowerCase()}`}>
      <div class="row">
        <VerdictBadge verdict={verdict} />
        <h2>
          <Untrusted text={nameOf(report)} />
        </h2>
        <span class="muted">risk {risk_score}/100</span>
      </div>
      {earned && <p>{ADVICE[verdict]}</p>}
      {unexamined && <p class="warning">Nothing was examined, so do not rely on this: {unexamined}.</p>}
      {!coverage.complete && (
        <p class="warning">The scan is incomplete. What was not examined is listed below, and could hide anything.</p>
      )}
    </section>
  );
}
