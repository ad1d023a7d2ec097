import type { Excerpt } from '../../../../core/reports/excerpts.js';
import { Untrusted } from '../../components/untrusted.js';

/** A finding among its lines, which the server has masked. */
export function SourceLines({ lines }: { lines: Excerpt }) {
  return (
    <div class="source-lines code">
      {lines.map(({ number, hit, text: [before, match, after] }, at) => (
        <div key={at} class={hit ? 'hit' : undefined}>
          <span class="muted">{number}</span>
          <span>
            <Untrusted text={before} />
            {match && (
              <mark>
                <Untrusted text={match} />
              </mark>
            )}
            <Untrusted text={after} />
          </span>
        </div>
      ))}
    </div>
  );
}
