import { whyUnexamined } from '../../../../core/findings/scan.js';
import { isBarred } from '../../../../core/policy/decision.js';
import { adviceOn } from '../../../../core/reports/advice.js';
import { shownName } from '../../../../core/reports/component.js';
import type { ScanResult } from '../../../../core/reports/scan-result.js';
import { VerdictBadge } from '../../components/badges.js';
import { Untrusted } from '../../components/untrusted.js';
import { Objections } from './objections.js';

export function Outcome({ report }: { report: Omit<ScanResult, 'finding_count_by_severity'> }) {
  const { verdict, risk_score, coverage, decision } = report;
  const unexamined = whyUnexamined(coverage);
  const advice = !unexamined && adviceOn(report);
  return (
    <section class={`outcome stack ${isBarred(decision) ? 'malicious' : verdict.toLowerCase()}`}>
      <div class="row">
        <VerdictBadge verdict={verdict} />
        <h2>
          <Untrusted text={shownName(report)} />
        </h2>
        <span class="muted">risk {risk_score}/100</span>
      </div>
      <Objections decision={decision} />
      {advice && <p>{advice}</p>}
      {unexamined && <p class="warning">Nothing was examined, so do not rely on this: {unexamined}.</p>}
      {!coverage.complete && (
        <p class="warning">The scan is incomplete. What was not examined is listed below, and could hide anything.</p>
      )}
    </section>
  );
}
