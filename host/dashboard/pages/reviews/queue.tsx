import type { Cause } from '../../../../core/policy/decision.js';
import { nounOf, shownName } from '../../../../core/reports/component.js';
import { listed } from '../../../../core/reports/text/wording.js';
import { REVIEW_STATUSES, type Review, type ReviewStatus, whoAsked } from '../../../../core/team/review.js';
import { Badge, type Tone, VerdictBadge } from '../../components/badges.js';
import { Listing } from '../../components/listing.js';
import { Options } from '../../components/options.js';
import type { Column } from '../../components/table.js';
import { Time } from '../../components/time.js';
import { Untrusted } from '../../components/untrusted.js';
import { addressOf } from '../../shell/address.js';

const TONES: Record<ReviewStatus, Tone> = {
  open: 'caution',
  approved: 'clean',
  banned: 'malicious',
  declined: 'neutral',
};

const CAUSES: Record<Cause, string> = {
  verdict: 'its verdict',
  incomplete: 'an incomplete scan',
  policy: 'the policy',
  banned: 'a ban',
  gained: 'gained powers',
  unapproved: 'no approval',
  damaged: 'damaged records',
};

export const StatusBadge = ({ status }: { status: ReviewStatus }) => <Badge tone={TONES[status]}>{status}</Badge>;

const COLUMNS: readonly Column<Review>[] = [
  {
    title: 'Component',
    cell: ({ id, name, kind, asked_by }) => (
      <>
        <a href={addressOf(`/reviews/${id}`)}>
          <Untrusted text={shownName({ skill_name: name, kind, target: asked_by[0]?.target ?? '' })} />
        </a>
        <div class="aside">{nounOf(kind)}</div>
      </>
    ),
  },
  { title: 'State', cell: ({ status }) => <StatusBadge status={status} /> },
  { title: 'Verdict', cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  {
    title: 'Blocked for',
    cell: ({ causes }) => causes.map((cause) => CAUSES[cause]).join(', ') || <span class="muted">nothing</span>,
  },
  { title: 'Asked by', cell: ({ asked_by }) => <Untrusted text={listed(asked_by.map(whoAsked), 2)} /> },
  { title: 'Asked', cell: ({ created_at }) => <Time at={created_at} /> },
];

const FILTERS = [
  { name: 'search', label: 'Search', placeholder: 'Name or hash' },
  { name: 'status', label: 'State', options: <Options of={REVIEW_STATUSES} /> },
];

export function Queue({ query }: { query: URLSearchParams }) {
  const empty = 'Nobody has asked for a review. Whoever is blocked can ask with "svc approve --request".';
  return (
    <Listing
      label="Requests"
      route="/reviews"
      at="/reviews"
      query={query}
      filters={FILTERS}
      columns={COLUMNS}
      empty={empty}
    />
  );
}
