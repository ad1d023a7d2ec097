import { PATTERN_TYPES, type ShownSignature, type Signature } from '../../../../core/intel/model.js';
import { printable } from '../../../../core/text/evidence.js';
import { INDICATOR_TYPES } from '../../../../core/text/indicator.js';
import { send } from '../../api/client.js';
import { Asking } from '../../components/asking.js';
import { SeverityBadge } from '../../components/badges.js';
import { Confirm } from '../../components/dialog.js';
import { Fact } from '../../components/fact.js';
import { type Filter, Listing } from '../../components/listing.js';
import { Options } from '../../components/options.js';
import { Switch } from '../../components/switch.js';
import type { Column } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import type { Address } from '../../shell/address.js';
import { CampaignOptions, useCampaignNames } from './campaign-summary.js';
import { type Choice, SwitchMany, switchSignatures, useChoice } from './signature-choice.js';
import { pathOf, SignatureForm } from './signature-form.js';

/** A value may have 8,192 characters. */
const SHOWN_LENGTH = 200;

const startOf = ({ pattern_value }: Signature) => pattern_value.slice(0, SHOWN_LENGTH);

function Value(signature: Signature) {
  const cut = signature.pattern_value.length > SHOWN_LENGTH;
  return <Untrusted code text={`${startOf(signature)}${cut ? '…' : ''}`} />;
}

function Details(signature: Signature) {
  const { pattern_value, valid_until } = signature;
  return (
    <details class="signature-details">
      <summary aria-label={`Details of ${printable(startOf(signature))}`}>Details</summary>
      <dl class="facts">
        <Fact name="Whole value">{pattern_value.length > SHOWN_LENGTH && <Untrusted code text={pattern_value} />}</Fact>
        <Fact name="Name">{signature.name}</Fact>
        <Fact name="Description" lines>
          {signature.description}
        </Fact>
        <Fact name="Source">{signature.source}</Fact>
        <Fact name="Pattern type">{signature.pattern_type}</Fact>
        <Fact name="Category">{signature.category.replaceAll('_', ' ')}</Fact>
        <Fact name="Confidence">{String(signature.confidence)}</Fact>
        <Fact name="Valid until">{valid_until && <Time at={valid_until} />}</Fact>
        <Fact name="Added">
          <Time at={signature.created_at} />
        </Fact>
        <Fact name="Changed">
          {signature.updated_at !== signature.created_at && <Time at={signature.updated_at} />}
        </Fact>
        <Fact name="Id">{signature.id}</Fact>
      </dl>
    </details>
  );
}

function Actions({ signature, choice }: { signature: Signature; choice: Choice }) {
  const remove = () => send('DELETE', pathOf(signature)).then(() => choice.set([signature.id], false));
  return (
    <div class="row">
      <Asking label="Edit" about={startOf(signature)}>
        {(close) => <SignatureForm signature={signature} onClose={close} />}
      </Asking>
      <Asking label="Delete" about={startOf(signature)} kind="danger">
        {(close) => (
          <Confirm title="Delete this signature?" action="Delete" onConfirm={remove} onClose={close}>
            <Value {...signature} />
            <p>Scans no longer match it. To be able to undo that, switch it off instead.</p>
          </Confirm>
        )}
      </Asking>
    </div>
  );
}

const columnsOf = (campaigns: ReadonlyMap<string, string>, choice: Choice): Column<ShownSignature>[] => [
  {
    title: 'Signature',
    cell: (signature) => (
      <div class="choosable">
        <input
          type="checkbox"
          aria-label={`Select ${printable(startOf(signature))}`}
          checked={choice.ids.has(signature.id)}
          onChange={({ currentTarget }) => choice.set([signature.id], currentTarget.checked)}
        />
        <div>
          <Value {...signature} />
          {!signature.name.includes(signature.pattern_value) && (
            <div class="aside">
              <Untrusted text={signature.name} />
            </div>
          )}
          <Details {...signature} />
        </div>
      </div>
    ),
  },
  { title: 'Type', cell: ({ pattern_type, indicator_type }) => indicator_type ?? pattern_type },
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
  {
    title: 'Matching',
    cell: (row) => (
      <Switch about={startOf(row)} enabled={row.enabled} onSwitch={(on) => switchSignatures([row.id], on)} />
    ),
  },
  { title: 'Actions', cell: (signature) => <Actions signature={signature} choice={choice} /> },
];

export function Signatures({ query }: Address) {
  const names = useCampaignNames();
  const campaigns = <CampaignOptions names={names} chosen={query.get('campaign_id')} />;
  const filters: Filter[] = [
    { name: 'search', label: 'Search', placeholder: 'Value or name' },
    { name: 'campaign_id', label: 'Campaign', options: campaigns },
    { name: 'pattern_type', label: 'Pattern type', options: <Options of={PATTERN_TYPES} /> },
    { name: 'ioc_type', label: 'Indicator type', options: <Options of={INDICATOR_TYPES} /> },
  ];
  const choice = useChoice(JSON.stringify(filters.map(({ name }) => query.get(name))));
  return (
    <Listing
      label="Signatures"
      route="/signatures"
      at="/intelligence/signatures"
      query={query}
      filters={filters}
      columns={columnsOf(names, choice)}
      above={(shown) => <SwitchMany choice={choice} {...shown} />}
      empty="No signatures. Add one, or import a feed."
    />
  );
}
