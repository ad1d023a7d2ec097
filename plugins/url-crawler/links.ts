import { hostKind, type LayerInput, type LocatedIndicator, type SkillDocument } from '../../host/contracts/index.js';
import { lineKey, weightOf } from '../../host/contracts/internal.js';
import { type Client, type Headers, headersOf } from './clients.js';
import { isEmbeddedImage, isImage } from './images.js';
import { type Reputation, reputationOf } from './reputation.js';
import { USES, type Use, usageOf } from './usage.js';
import { whyWithheld, whyWithheldAsWritten } from './withheld.js';

/** An address, at the place where the skill puts it to its riskiest use. A server may answer each program differently, so each has a link of its own. */
export interface Link {
  readonly url: string;
  readonly file: string;
  readonly line: number;
  readonly use: Use;
  readonly headers: Headers;
  readonly reputation: Reputation | undefined;
  readonly mentioned: boolean;
  /** Why it is never fetched. */
  readonly withheld: string | undefined;
  readonly risk: number;
}

const ENDPOINT = /^\w+:\/\/api[.-]|\/(?:api|graphql|rpc)(?:[/?]|$)/;
const OPEN_TO_ANYONE = ['free-hosting', 'code-host'];

/** The use outweighs all the rest together. `flagged` is the weight of the earlier findings on the link's line. */
function riskOf({ value, view }: LocatedIndicator, use: Use, doubtful: boolean, flagged: number): number {
  const host = doubtful ? 100 : OPEN_TO_ANYONE.includes(hostKind(value)) ? 20 : 0;
  return (USES.length - USES.indexOf(use)) * 1000 + host + flagged + (view.encodings.length > 0 ? 100 : 0);
}

/** An indicator takes a missing scheme for HTTPS, and curl and wget for HTTP. */
function asCurlReads({ value, view, offset }: LocatedIndicator): string {
  return /^\w+:\/\//.test(view.text.slice(offset, offset + 8)) ? value : value.replace(/^https:/, 'http:');
}

const USUAL_CLIENTS: Partial<Record<SkillDocument['language'], Client>> = {
  shell: 'curl',
  powershell: 'powershell',
  python: 'requests',
  javascript: 'node',
};

/** Where no program is named: an agent downloads with curl and reads with its own tool, and a person clicks. */
const usualClient = (use: Use, { language }: Source): Client =>
  USUAL_CLIENTS[language] ?? (use === 'link' ? 'browser' : use === 'obey' ? 'agent' : 'curl');

type Source = Pick<SkillDocument, 'indicators' | 'language'>;
type Sources = Pick<LayerInput, 'findings' | 'indicators'> & { readonly documents: readonly Source[] };

export const requestOf = ({ url, headers }: Pick<Link, 'url' | 'headers'>) => JSON.stringify([url, headers]);
export const isActedOn = ({ use }: Link) => use === 'run' || use === 'obey';

/** Of the links to one address: each that is run or obeyed, or else the riskiest. */
function worthAsking(links: readonly Link[]): Link[] {
  const seen = new Set<string>();
  return links.filter((link) => {
    const isFirst = !seen.has(link.url);
    seen.add(link.url);
    return isFirst || (isActedOn(link) && !link.mentioned);
  });
}

/** Riskiest first. */
export function linksOf({ documents, findings, indicators }: Sources): Link[] {
  const flagged = new Map<string, number>();
  for (const finding of findings) {
    const place = lineKey(finding.file, finding.line_start);
    flagged.set(place, Math.max(flagged.get(place) ?? 0, weightOf(finding)));
  }
  const mentions = new Set(
    indicators.flatMap(({ mentioned, value, file, line }) => (mentioned ? lineKey(file, line) + value : [])),
  );

  const links = new Map<string, Link>();
  const sentTo = new Set<string>();
  const pictures = new Set<string>();
  for (const document of documents) {
    for (const indicator of document.indicators) {
      const { type, value, file, line } = indicator;
      if (type !== 'url' || !URL.canParse(value)) continue;
      const mentioned = indicator.mentioned === true || mentions.has(lineKey(file, line) + value);
      const { fetcher, sends, ...usage } = usageOf(indicator);
      // The words round a picture do not make it a page, but a command may fetch one out of a tag.
      const embedded = isEmbeddedImage(indicator) && !(fetcher && usage.use === 'run');
      const use = embedded ? 'link' : usage.use;
      const headers = headersOf(fetcher?.client ?? usualClient(use, document), fetcher?.ownAgent);
      const url = use === 'run' ? asCurlReads(indicator) : value;
      if (sends) sentTo.add(url);
      if (embedded || isImage(new URL(url), use)) pictures.add(url);
      const named = use === 'link' && (document.language !== 'markdown' || ENDPOINT.test(url));
      const withheld =
        (mentioned ? 'it is only mentioned' : undefined) ??
        whyWithheldAsWritten(indicator) ??
        whyWithheld(new URL(url)) ??
        (named ? 'it may be an endpoint' : undefined);
      const reputation = reputationOf(url);
      const risk = mentioned ? 0 : riskOf(indicator, use, Boolean(reputation), flagged.get(lineKey(file, line)) ?? 0);
      const link = { url, file, line, use, headers, reputation, mentioned, withheld, risk };
      if (risk > (links.get(requestOf(link))?.risk ?? -1)) links.set(requestOf(link), link);
    }
  }
  return worthAsking([...links.values()].sort((a, b) => b.risk - a.risk)).map((link) => {
    if (pictures.has(link.url) && !isActedOn(link)) return { ...link, withheld: 'it is an image' };
    return sentTo.has(link.url) ? { ...link, withheld: link.withheld ?? 'the skill sends data to it' } : link;
  });
}
