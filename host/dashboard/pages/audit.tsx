import type { AuditEntry } from '../../../core/store/audit.js';
import { Badge } from '../components/badges.js';
import { type Filter, Listing } from '../components/listing.js';
import { Options } from '../components/options.js';
import { Page } from '../components/page.js';
import type { Column } from '../components/table.js';
import { Time } from '../components/time.js';
import { Untrusted } from '../components/untrusted.js';
import type { Address } from '../shell/address.js';

const textOf = (value: string | null) => (value ? <Untrusted code text={value} /> : <span class="muted">None</span>);

const unbroken = (value: string | null) => <div class="unbroken">{textOf(value)}</div>;

const COLUMNS: readonly Column<AuditEntry>[] = [
  { title: 'Time', cell: ({ timestamp }) => <Time at={timestamp} /> },
  { title: 'Action', cell: ({ action }) => unbroken(action) },
  { title: 'Resource', cell: ({ resource }) => textOf(resource) },
  { title: 'Actor', cell: ({ actor }) => unbroken(actor) },
  { title: 'Address', cell: ({ ip }) => unbroken(ip) },
  {
    title: 'Outcome',
    cell: ({ outcome }) => <Badge tone={outcome === 'success' ? 'clean' : 'malicious'}>{outcome}</Badge>,
  },
];

const FILTERS: readonly Filter[] = [
  { name: 'action', label: 'Action', placeholder: 'key.create' },
  { name: 'actor', label: 'Actor', placeholder: "A key's id, or cli" },
  { name: 'outcome', label: 'Outcome', options: <Options of={['success', 'denied']} /> },
];

export function Audit({ query }: Address) {
  return (
    <Page title="Audit log">
      <Listing
        label="Audit log"
        route="/audit"
        at="/audit"
        query={query}
        filters={FILTERS}
        columns={COLUMNS}
        empty="Nothing yet. Changes to intelligence, schedules and keys appear here, and so do refused requests."
      />
    </Page>
  );
}
