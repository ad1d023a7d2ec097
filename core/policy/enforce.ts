import { accept } from '../findings/accept.js';
import { maskedDecision } from '../findings/masked-scan.js';
import type { Scan } from '../findings/scan.js';
import type { Controls, RecordedVersion } from './controls.js';
import { decidedAt } from './decide.js';
import { type Authority, decisionFor, isCentral, type Reason } from './decision.js';
import { powersGained } from './gains.js';
import { needsApproval } from './policy.js';
import { violationsOf } from './violations.js';

const WHOSE: Readonly<Record<Authority, string>> = {
  server: "the team's",
  system: "this machine's",
  project: "the project's",
  user: "the user's",
};

/** The versions on record that an authority goes by. Nobody below it can answer for it. */
function vouching(authority: Authority, all: readonly Controls[]): RecordedVersion[] {
  return all.flatMap((other) => (isCentral(other.authority) || !isCentral(authority) ? (other.versions ?? []) : []));
}

export function howToAsk({ authority }: Controls, all: readonly Controls[]): string {
  if (!isCentral(authority)) return 'The user can review it with "svc approve".';
  const contact = all.find((one) => isCentral(one.authority) && one.policy?.contact)?.policy?.contact;
  const queue = all.some((one) => one.authority === 'server');
  const way = queue
    ? 'The user can ask for a review with "svc approve --request".'
    : 'An administrator can approve it.';
  return contact ? `${way} ${contact}` : way;
}

function policyReasons(scan: Scan, controls: Controls, all: readonly Controls[], action: 'block' | 'warn'): Reason[] {
  const { authority, policy = {} } = controls;
  const ask = action === 'block' && isCentral(authority) ? ` ${howToAsk(controls, all)}` : '';
  return violationsOf(policy, scan)
    .filter(({ rule }) => (rule.action ?? 'block') === action)
    .map(({ rule, name, acts }) => {
      const why = rule.reason ? `: ${rule.reason.replace(/\.$/, '')}` : '';
      const how = acts.length > 0 ? 'It breaks' : 'Not all of its acts are listed, so it may break';
      const detail = `${how} ${name} of ${WHOSE[authority]} policy (deny: ${rule.deny})${why}.${ask}`;
      return { cause: 'policy', detail, authority, rule: name, acts };
    });
}

function recordReasons(scan: Scan, controls: Controls, all: readonly Controls[]): Reason[] {
  const { authority, policy = {}, versions = [] } = controls;
  const known = vouching(authority, all);
  if (known.some(({ current, approved, otherTools }) => current && approved && !otherTools)) return [];
  const ask = howToAsk(controls, all);
  // An install answers only for an earlier install. What somebody approved stands until they approve again.
  const approved = versions.filter((version) => version.approved);
  const approvals = versions.length > 0 ? known.filter((version) => version.approved) : [];
  const earlier = approved.length > 0 ? approvals : [...approvals, ...versions];
  const [acts = []] = earlier
    .map((version) => (version.current ? [] : powersGained(scan.acts, version.acts)))
    .sort((a, b) => a.length - b.length);
  if (acts.length > 0) {
    const kinds = [...new Set(acts.map(({ kind }) => kind))].join(', ');
    const since = approved.length > 0 ? 'approved' : 'recorded';
    return [
      { cause: 'gained', detail: `It has gained powers since it was ${since} (${kinds}). ${ask}`, authority, acts },
    ];
  }
  if (approved.length > 0 && earlier.every(({ otherTools }) => otherTools)) {
    return [{ cause: 'gained', detail: `Its tools have changed since it was approved. ${ask}`, authority }];
  }
  if (!needsApproval(policy, scan.kind)) return [];
  const state = known.some((version) => version.approved) ? 'has changed since it was approved' : 'is not approved';
  return [
    { cause: 'unapproved', detail: `It ${state}, and ${WHOSE[authority]} policy requires approval. ${ask}`, authority },
  ];
}

function reasonsOf(scan: Scan, controls: Controls, all: readonly Controls[]): Reason[] {
  const { authority, ban, damage } = controls;
  if (damage !== undefined) return [{ cause: 'damaged', detail: damage, authority }];
  const isExempt = vouching(authority, all).some(({ current, approved, exempt }) => current && approved && exempt);
  return [
    ...(ban === undefined ? [] : [{ cause: 'banned', detail: `It is banned: ${ban}`, authority } as const]),
    ...(isExempt ? [] : policyReasons(scan, controls, all, 'block')),
    ...recordReasons(scan, controls, all),
  ];
}

/** Of several reasons that end in the same advice, only the last keeps it. */
function advisingOnce(reasons: readonly Reason[], all: readonly Controls[]): Reason[] {
  const endings = all.map((controls) => ` ${howToAsk(controls, all)}`);
  return reasons.map((reason, index) => {
    const ending = endings.find((one) => reason.detail.endsWith(one));
    const isRepeated = ending !== undefined && reasons.slice(index + 1).some(({ detail }) => detail.endsWith(ending));
    return isRepeated ? { ...reason, detail: reason.detail.slice(0, -ending.length) } : reason;
  });
}

/** Decides a scan afresh under everything that the authorities say of it. Their earlier reasons and warnings are dropped. */
export function enforce<Result extends Scan>(given: Result, all: readonly Controls[]): Result {
  const isExclusive = all.some(({ exclusive }) => exclusive);
  const scan = all
    .filter(({ authority }) => isCentral(authority) || !isExclusive)
    .reduce((result, { accepts }) => accept(result, accepts), given);
  const stands = ({ authority }: Reason) => !all.some((one) => one.authority === authority);
  const fresh = all.flatMap((controls) => reasonsOf(scan, controls, all));
  const reasons = [...scan.decision.reasons.filter(stands), ...advisingOnce(fresh, all)];
  const warnings = [
    ...(scan.decision.warnings ?? []).filter(stands),
    ...all.flatMap((controls) => policyReasons(scan, controls, all, 'warn')),
  ];
  return decidedAt(scan.fail_on, { ...scan, decision: maskedDecision(decisionFor(reasons, warnings)) });
}
