import {
  type DetectionLayer,
  extractIndicators,
  type Indicator,
  type LayerInput,
  type LayerReport,
  type PluginContext,
} from '../../host/contracts/index.js';
import { Crawler, type CrawlerOptions, type Visit } from './crawler.js';
import { linksOf } from './links.js';
import { reputationFindings, shown } from './reputation-findings.js';
import { RULES } from './rules.js';
import { examine } from './second-stage.js';

const MOST_NAMED = 12;
const ADDRESS_LENGTH = 90;

function noteOn(visits: readonly Visit[]): string | undefined {
  const missed = visits.filter((visit) => visit.missed !== undefined);
  if (missed.length === 0) return undefined;
  const byReason = new Map<string | undefined, Set<string>>();
  for (const { link, missed: reason } of missed.slice(0, MOST_NAMED)) {
    const address = shown(link).replace(/\?.*/, '?…').slice(0, ADDRESS_LENGTH);
    byReason.set(reason, (byReason.get(reason) ?? new Set<string>()).add(address));
  }
  const parts = [...byReason].map(([reason, addresses]) => `${[...addresses].join(', ')} (${reason})`);
  if (missed.length > MOST_NAMED) parts.push(`and ${missed.length - MOST_NAMED} more`);
  return `${missed.length} of ${visits.length} ${visits.length === 1 ? 'link' : 'links'} not fetched: ${parts.join('; ')}`;
}

/** Without their queries, where a server may put a signature. */
function redirectIndicators({ link: { file, line }, redirects }: Visit): Indicator[] {
  return redirects
    .flatMap((url) => extractIndicators(url.replace(/\?.*/, '')))
    .map(({ type, value }) => ({ type, value, file, line }));
}

export class UrlCrawlerLayer implements DetectionLayer {
  readonly rules = Object.values(RULES);
  private readonly crawler: Crawler;

  constructor(private readonly context: Pick<PluginContext<CrawlerOptions>, 'options' | 'http' | 'scanText'>) {
    this.crawler = new Crawler(context.options, context.http);
  }

  async scan(input: LayerInput): Promise<LayerReport> {
    const visits = await this.crawler.crawl(linksOf(input), input.signal);
    const pages = await Promise.all(
      visits.flatMap(({ link, page }) => (page ? examine(link, page, this.context.scanText) : [])),
    );
    return {
      findings: [...visits.flatMap(reputationFindings), ...pages.flatMap(({ findings }) => findings)],
      indicators: [...visits.flatMap(redirectIndicators), ...pages.flatMap(({ indicators }) => indicators)],
      note: noteOn(visits),
    };
  }
}
