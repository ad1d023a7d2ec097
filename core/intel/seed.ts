import { sha256Of } from '../digest.js';
import type { Campaign, Publisher, Signature } from './model.js';
import { REPORTED_CAMPAIGNS, REPORTED_UNTIL, type ReportedCampaign } from './reported-campaigns.js';

const campaignId = ({ slug }: ReportedCampaign) => `campaign-${slug}`;

function campaignOf(reported: ReportedCampaign): Campaign {
  return {
    id: campaignId(reported),
    name: reported.name,
    description: `${reported.summary} Reported by ${reported.reportedBy}.`,
    first_seen: reported.firstSeen ?? null,
    last_seen: reported.lastSeen ?? null,
    attributed_to: reported.actors.join(', '),
    iocs: reported.reports.flatMap((report) => report.indicators.map(([, value]) => value)),
    total_skills_affected: reported.skills ?? 0,
    status: 'active',
  };
}

function signaturesOf(reported: ReportedCampaign): Signature[] {
  return reported.reports.flatMap(({ url, secondHand, indicators }) =>
    indicators.map(([type, value]): Signature => {
      // From the value, so that adding an indicator renumbers no other.
      const suffix = sha256Of(value).slice(0, 8);
      return {
        id: `sig-${reported.slug}-${suffix}`,
        name: `${reported.name} ${type} ${suffix}`,
        description: url === null ? reported.summary : `${reported.summary} Source: ${url}`,
        severity: 'critical',
        confidence: secondHand ? 0.85 : 0.95,
        category: 'known_malware',
        pattern_type: 'ioc',
        pattern_value: value,
        ioc_type: type,
        campaign_id: campaignId(reported),
        source: 'built-in',
        enabled: true,
        valid_until: null,
        created_at: REPORTED_UNTIL,
        updated_at: REPORTED_UNTIL,
      };
    }),
  );
}

/** An actor whom several reports name belongs to the first. */
function publishers(): Publisher[] {
  const byHandle = new Map<string, Publisher>();
  for (const reported of REPORTED_CAMPAIGNS) {
    for (const handle of reported.actors.filter((actor) => !byHandle.has(actor))) {
      byHandle.set(handle, {
        handle,
        is_known_threat_actor: true,
        reputation_score: 0,
        campaign_id: campaignId(reported),
      });
    }
  }
  return [...byHandle.values()];
}

let signatures: readonly Signature[] | undefined;

/** What svc knows before anything is imported. */
export const SEED: {
  readonly campaigns: readonly Campaign[];
  readonly signatures: readonly Signature[];
  readonly publishers: readonly Publisher[];
} = {
  campaigns: REPORTED_CAMPAIGNS.map(campaignOf),
  // Their ids take a hash each, which a scan with a remembered result is spared.
  get signatures() {
    signatures ??= REPORTED_CAMPAIGNS.flatMap(signaturesOf);
    return signatures;
  },
  publishers: publishers(),
};
