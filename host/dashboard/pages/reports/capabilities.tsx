import type { Capabilities } from '../../../../core/findings/scan.js';
import { More } from '../../components/more.js';
import { Untrusted } from '../../components/untrusted.js';

const LABELS = {
  autoruns: 'Runs unasked',
  secrets: 'Reads secrets',
  hosts: 'Contacts',
  programs: 'Runs',
  writes: 'Writes to',
} satisfies Record<keyof Capabilities, string>;
const KINDS = Object.keys(LABELS) as (keyof Capabilities)[];

export function CapabilityList({ title, of, none }: { title: string; of: Capabilities; none: string }) {
  const kinds = KINDS.filter((kind) => of[kind].length > 0);
  return (
    <section class="stack">
      <h2>{title}</h2>
      {kinds.length === 0 ? (
        <p class="muted">{none}</p>
      ) : (
        <dl class="facts">
          {kinds.map((kind) => (
            <div key={kind}>
              <dt>{LABELS[kind]}</dt>
              <dd class="chips">
                <More items={of[kind]} first={12}>
                  {(items) => items.map((item) => <Untrusted key={item} text={item} code />)}
                </More>
              </dd>
            </div>
          ))}
        </dl>
      )}
    </section>
  );
}
