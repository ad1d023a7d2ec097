import { PATTERN_TYPES, type Signature } from '../../../../core/intel/model.js';
import { INDICATOR_TYPES } from '../../../../core/text/indicator.js';
import { send } from '../../api/client.js';
import { Asking } from '../../components/asking.js';
import { SeverityBadge } from '../../components/badges.js';
import { Confirm } from '../../components/dialog.js';
import { type Filter, Listing } from '../../components/listing.js';
import { Options } from '../../components/options.js';
import { Switch } from '../../components/switch.js';
import type { Column } from '../../components/table.js';
import { Untrusted } from '../../components/untrusted.js';
import type { Address } from '../../shell/address.js';
import { useCampaignNames } from './campaign-summary.js';

/** A value may have 8,192 characters. */
const SHOWN_LENGTH = 200;

const pathOf = ({ id }: Signature) => `/signatures/${encodeURIComponent(id)}`;
const startOf = ({ pattern_value }: Signature) => pattern_value.slice(0, SHOWN_LENGTH);

function Value(signature: Signature) {
  const value = <Untrusted code text={signature.pattern_value} />;
  if (signature.pattern_value.length <= SHOWN_LENGTH) return value;
  return (
    <details>
      <summary>
        <Untrusted code text={`${startOf(signature)}…`} />
      </summary>
      {value}
    </details>
  );
}

function Delete(signature: Signature) {
  const remove = () => send('DELETE', pathOf(signature));
  return (
    <Asking label="Delete" about={startOf(signature)} kind="danger">
      {(close) => (
        <Confirm title="Delete this signature?" action="Delete" onConfirm={remove} onClose={close}>
          <Value {...signature} />
          <p>Scans no longer match it. To be able to undo that, switch it off instead.</p>
        </Confirm>
      )}
    </Asking>
  );
}

const columnsOf = (campaigns: ReadonlyMap<string, string>): Column<Signature>[] => [
  {
    title: 'Signature',
    cell: (signature) => (
      <>
        <Value {...signature} />
        {!signature.name.includes(signature.pattern_value) && (
          <div class="aside">
            <Untrusted text={signature.name} />
          </div>
        )}
      </>
    ),
  },
  { title: 'Type', cell: ({ pattern_type, ioc_type }) => ioc_type ?? pattern_type },
  { title: 'Severity', cell: ({ severity }) => <SeverityBadge severity={severity} /> },
  {
    title: 'Campaign',
    cell: ({ campaign_id: id }) =>
      id ? (
        <div class="unbroken">
          <Untrusted text={campaigns.get(id) ?? id} />
        </div>
      ) : (
        <span class="muted">None</span>
      ),
  },
  { title: 'Matching', cell: (row) => <Switch path={pathOf(row)} about={startOf(row)} enabled={row.enabled} /> },
  { title: 'Actions', cell: (signature) => <Delete {...signature} /> },
];

export function Signatures({ query }: Address) {
  const names = useCampaignNames();
  const chosen = query.get('campaign_id');
  const offered = chosen && !names.has(chosen) ? [[chosen, chosen], ...names] : [...names];
  const campaigns = offered.map(([id, name]) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
  const filters: Filter[] = [
    { name: 'search', label: 'Search', placeholder: 'Value or name' },
    { name: 'campaign_id', label: 'Campaign', options: campaigns },
    { name: 'pattern_type', label: 'Pattern type', options: <Options of={PATTERN_TYPES} /> },
    { name: 'ioc_type', label: 'Indicator type', options: <Options of={INDICATOR_TYPES} /> },
  ];
  return (
    <Listing
      label="Signatures"
      route="/signatures"
      at="/intelligence/signatures"
      query={query}
      filters={filters}
      columns={columnsOf(names)}
      empty="No signatures. Add one, or import a feed."
    />
  );
}
