import type { NamedPublisher } from '../../../../core/intel/model.js';
import { listed } from '../../../../core/reports/text/wording.js';
import { type Filter, Listing } from '../../components/listing.js';
import { Switch } from '../../components/switch.js';
import type { Column } from '../../components/table.js';
import { Untrusted } from '../../components/untrusted.js';
import type { Address } from '../../shell/address.js';
import { CampaignOptions, useCampaignNames } from './campaign-summary.js';

const SHOWN_CAMPAIGNS = 5;

const COLUMNS: readonly Column<NamedPublisher>[] = [
  { title: 'Author', cell: ({ handle }) => <Untrusted code text={handle} /> },
  {
    title: 'Named by',
    cell: ({ campaigns }) => (
      <Untrusted
        text={listed(
          campaigns.map(({ name }) => name),
          SHOWN_CAMPAIGNS,
        )}
      />
    ),
  },
  {
    title: 'Flagged',
    cell: ({ handle, enabled }) => (
      <Switch path={`/publishers/${encodeURIComponent(handle)}`} about={handle} enabled={enabled} />
    ),
  },
];

export function Authors({ query }: Address) {
  const campaigns = <CampaignOptions names={useCampaignNames()} chosen={query.get('campaign_id')} />;
  const filters: Filter[] = [
    { name: 'search', label: 'Search', placeholder: 'Handle' },
    { name: 'campaign_id', label: 'Campaign', options: campaigns },
  ];
  return (
    <>
      <p class="muted">
        A skill that gives a flagged author gets a high finding. Those that your own and imported campaigns name are off
        until you switch them on.
      </p>
      <Listing
        label="Authors"
        route="/publishers"
        at="/intelligence/authors"
        query={query}
        filters={filters}
        columns={COLUMNS}
        empty="No campaign names an author. Edit one, and fill in “Attributed to”."
      />
    </>
  );
}
