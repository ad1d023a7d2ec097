import type { Severity } from '../../../core/findings/finding.js';
import type { Verdict } from '../../../core/findings/verdict.js';
import type { Decision } from '../../../core/policy/decision.js';

const TONES = { clean: '✓', caution: '◆', suspicious: '▲', malicious: '✕', neutral: '○' } as const;
export type Tone = keyof typeof TONES;

/** Each tone has its own symbol, so that colour is never the only sign. */
export function Badge({ tone, children }: { tone: Tone; children: string }) {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{TONES[tone]}</span>
      {children}
    </span>
  );
}

const VERDICT_TONES: Record<Verdict, Tone> = {
  CLEAN: 'clean',
  CAUTION: 'caution',
  SUSPICIOUS: 'suspicious',
  MALICIOUS: 'malicious',
};

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge tone={VERDICT_TONES[verdict]}>{verdict}</Badge>;
}

/** Policy, a ban or a gap in the scan can block whatever the verdict is. */
export function Blocked({ outcome }: { outcome: Decision['outcome'] | null }) {
  return outcome === 'block' ? <Badge tone="malicious">blocked</Badge> : null;
}

const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: 'malicious',
  high: 'suspicious',
  medium: 'caution',
  low: 'neutral',
  info: 'neutral',
};

export function SeverityBadge({ severity }: { severity: Severity }) {
  return <Badge tone={SEVERITY_TONES[severity]}>{severity}</Badge>;
}
