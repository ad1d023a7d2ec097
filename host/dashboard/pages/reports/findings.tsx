import type { ComponentChildren } from 'preact';
import type { Acceptance, Finding } from '../../../../core/findings/finding.js';
import type { Excerpt } from '../../../../core/reports/excerpts.js';
import { describeAcceptance } from '../../../../core/reports/text/accepted.js';
import { counted, groupBy, idOf, percent } from '../../../../core/reports/text/wording.js';
import { SeverityBadge } from '../../components/badges.js';
import { Fact } from '../../components/fact.js';
import { More } from '../../components/more.js';
import { Untrusted } from '../../components/untrusted.js';
import { SourceLines } from './source-lines.js';

type Placed = Omit<Finding, 'remediation'> & { readonly remediation?: string; readonly suppression?: Acceptance };

interface Additions {
  sourceOf?(finding: Placed): Excerpt | undefined;
  /** Stands beside a finding's place. */
  beside?(finding: Placed): ComponentChildren;
}

function Evidence({ of }: { of: Placed }) {
  if (of.evidence.length === 0) return null;
  return (
    <div class="evidence">
      {of.evidence.map((excerpt) => (
        <Untrusted key={excerpt} text={excerpt} code />
      ))}
    </div>
  );
}

function Place({ finding, strongest, sourceOf, beside }: Additions & { finding: Placed; strongest: Placed }) {
  const source = sourceOf?.(finding) ?? [];
  const isMarked = finding.evidence.every((excerpt) => source.some(({ text: [, match] }) => match === excerpt));
  const { encodings = [], steps = [], context = [], campaign, signature_id, original_severity } = finding.metadata;
  const spread = steps.some(({ file, line }) => file !== finding.file || line !== finding.line_start);
  const remarks = [
    finding.severity !== strongest.severity && finding.severity,
    `${percent(finding.confidence)} confidence`,
    original_severity && `overridden from ${original_severity}`,
    finding.payload_hash && `id ${idOf(finding.payload_hash)}`,
  ];
  return (
    <div class="place">
      <div class="row">
        <Untrusted text={`${finding.file}:${finding.line_start}`} code />
        <small>{remarks.filter(Boolean).join(', ')}</small>
        {beside?.(finding)}
      </div>
      {finding.title !== strongest.title && <Untrusted text={finding.title} />}
      {source.length > 0 && <SourceLines lines={source} />}
      {encodings.length > 0 && (
        <p class="concealed">
          <Untrusted text={`Concealed. Decoded from ${encodings.join(', then ')}:`} />
        </p>
      )}
      {!isMarked && <Evidence of={finding} />}
      {steps.length > 0 && (
        <ol class="steps" aria-label="Steps of the chain">
          {steps.map(({ action, file, line }) => (
            <li key={`${file}:${line}:${action}`}>
              <Untrusted text={action} />{' '}
              {spread && (
                <span class="muted">
                  at <Untrusted text={`${file}:${line}`} code />
                </span>
              )}
            </li>
          ))}
        </ol>
      )}
      <dl class="facts">
        <Fact name="Context">{context.join('; ')}</Fact>
        <Fact name="Campaign">{campaign}</Fact>
        <Fact name="Signature">{signature_id}</Fact>
        <Fact name="Accepted">{finding.suppression && describeAcceptance(finding.suppression)}</Fact>
      </dl>
    </div>
  );
}

function Rule({ findings, ...additions }: Additions & { findings: readonly [Placed, ...Placed[]] }) {
  const [strongest] = findings;
  return (
    <article class="card stack">
      <div class="row">
        <SeverityBadge severity={strongest.severity} />
        <h3>
          <Untrusted text={strongest.title} />
        </h3>
        <small>
          <Untrusted text={strongest.rule_id} />
          {findings.length > 1 && `, ${counted(findings.length, 'place')}`}
        </small>
      </div>
      <More items={findings} first={3}>
        {(shown) => shown.map((finding) => <Place finding={finding} strongest={strongest} {...additions} />)}
      </More>
      <dl class="facts">
        <Fact name="Why it matters" lines>
          {strongest.description}
        </Fact>
        <Fact name="What to do" lines>
          {strongest.remediation}
        </Fact>
      </dl>
    </article>
  );
}

/** Each rule once, with the places where it matched. `findings` come strongest first. */
export function Findings({ findings, ...additions }: Additions & { findings: readonly Placed[] }) {
  return (
    <More items={[...groupBy(findings, ({ rule_id }) => rule_id).values()]} first={30}>
      {(groups) => groups.map((group) => <Rule key={group[0].rule_id} findings={group} {...additions} />)}
    </More>
  );
}
