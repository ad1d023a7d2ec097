import type { FindingDraft, Rule } from '../../host/contracts/index.js';
import type { Visit } from './crawler.js';
import type { Link } from './links.js';
import { reputationOf } from './reputation.js';
import { RULES } from './rules.js';

export const USE_WORDS = {
  run: 'runs what it fetches from',
  obey: 'tells the agent to obey',
  download: 'downloads from',
  link: 'links to',
} as const;

/** Without the path of a withheld address, which may hold a key. */
export function shown({ url, withheld }: Pick<Link, 'url' | 'withheld'>): string {
  return withheld ? `${new URL(url).protocol}//${new URL(url).host}/…` : url;
}

function finding(rule: Rule, link: Link, what: string): FindingDraft {
  const { url, file, line, use } = link;
  // Honest skills link to shorteners and call services at bare addresses, so that alone stays far below CAUTION.
  const slight = use === 'link' || (use === 'download' && rule === RULES.host);
  return {
    rule_id: rule.id,
    file,
    line,
    matched: url,
    evidence: [shown(link)],
    description: `The skill ${USE_WORDS[use]} ${what}. ${rule.description}`,
    ...(use === 'download' && { severity: 'medium' }),
    ...(slight && { severity: 'low', confidence: rule === RULES.lookAlike ? 0.9 : 0.3 }),
  };
}

export function reputationFindings({ link, redirects, refused }: Visit): FindingDraft[] {
  if (link.mentioned) return [];
  const { reputation } = link;
  const own = reputation ? [finding(reputation.lookAlike ? RULES.lookAlike : RULES.host, link, reputation.what)] : [];
  const onward = redirects.flatMap((url, index) => {
    const { host } = new URL(url);
    const what = refused && index === redirects.length - 1 ? 'a private address' : reputationOf(url)?.what;
    return what && host !== new URL(link.url).host ? `an address that redirects to ${host}, ${what}` : [];
  });
  return [...own, ...onward.map((what) => finding(RULES.redirect, link, what))];
}
