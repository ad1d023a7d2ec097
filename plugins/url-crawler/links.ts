import { hostKind, type LayerInput, type LocatedIndicator, weightOf } from '../../host/contracts/index.js';
import { type Reputation, reputationOf } from './reputation.js';
import { USES, type Use, usageOf } from './usage.js';
import { whyWithheld, whyWithheldAsWritten } from './withheld.js';

/** An address, at the place where the skill puts it to its riskiest use. */
export interface Link {
  readonly url: string;
  readonly file: string;
  readonly line: number;
  readonly use: Use;
  readonly reputation: Reputation | undefined;
  readonly mentioned: boolean;
  /** Why it is never fetched. */
  readonly withheld: string | undefined;
  readonly risk: number;
}

const ENDPOINT = /^\w+:\/\/api[.-]|\/(?:api|graphql|rpc)(?:[/?]|$)/;
const OPEN_TO_ANYONE = ['free-hosting', 'code-host'];
const placeOf = (file: string, line: number) => `${line} ${file}`;

/** The use outweighs all the rest together. `flagged` is the weight of the earlier findings on the link's line. */
function riskOf({ value, view }: LocatedIndicator, use: Use, doubtful: boolean, flagged: number): number {
  const host = doubtful ? 100 : OPEN_TO_ANYONE.includes(hostKind(value)) ? 20 : 0;
  return (USES.length - USES.indexOf(use)) * 1000 + host + flagged + (view.encodings.length > 0 ? 100 : 0);
}

/** An indicator takes a missing scheme for HTTPS, and curl and wget for HTTP. */
function asCurlReads({ value, view, offset }: LocatedIndicator): string {
  return /^\w+:\/\//.test(view.text.slice(offset, offset + 8)) ? value : value.replace(/^https:/, 'http:');
}

/** Each address once, riskiest first. */
export function linksOf({ documents, findings, indicators }: LayerInput): Link[] {
  const flagged = new Map<string, number>();
  for (const finding of findings) {
    const place = placeOf(finding.file, finding.line_start);
    flagged.set(place, Math.max(flagged.get(place) ?? 0, weightOf(finding)));
  }
  const mentions = new Set(
    indicators.flatMap(({ mentioned, value, file, line }) => (mentioned ? placeOf(file, line) + value : [])),
  );

  const links = new Map<string, Link>();
  const sentTo = new Set<string>();
  for (const document of documents) {
    for (const indicator of document.indicators) {
      const { type, value, file, line } = indicator;
      if (type !== 'url' || !URL.canParse(value)) continue;
      const mentioned = indicator.mentioned === true || mentions.has(placeOf(file, line) + value);
      const { use, sends } = usageOf(indicator);
      const url = use === 'run' ? asCurlReads(indicator) : value;
      if (sends) sentTo.add(url);
      const named = use === 'link' && (document.language !== 'markdown' || ENDPOINT.test(url));
      const withheld =
        (mentioned ? 'it is only mentioned' : undefined) ??
        whyWithheldAsWritten(indicator) ??
        whyWithheld(new URL(url)) ??
        (named ? 'it may be an endpoint' : undefined);
      const reputation = reputationOf(url);
      const risk = mentioned ? 0 : riskOf(indicator, use, Boolean(reputation), flagged.get(placeOf(file, line)) ?? 0);
      if (risk > (links.get(url)?.risk ?? -1))
        links.set(url, { url, file, line, use, reputation, mentioned, withheld, risk });
    }
  }
  return [...links.values()]
    .map((link) => (sentTo.has(link.url) ? { ...link, withheld: link.withheld ?? 'the skill sends data to it' } : link))
    .sort((a, b) => b.risk - a.risk);
}
