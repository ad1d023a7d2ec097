import {
  type DetectionLayer,
  type Intelligence,
  type LayerInput,
  type LayerReport,
  MAX_INDICATORS,
} from '../../host/contracts/index.js';
import { authorFinding } from './author-finding.js';
import { findingsOf } from './hits.js';
import { indicatorHits } from './indicator-hits.js';
import { compilePatterns, type PatternSet } from './pattern-set.js';
import { RULES } from './rules.js';

export class ThreatIntelLayer implements DetectionLayer {
  readonly rules = Object.values(RULES);
  private compiled?: { readonly revision: string; readonly patterns: PatternSet };

  constructor(private readonly intelligence: Intelligence) {}

  async scan(input: LayerInput): Promise<LayerReport> {
    const [patterns, known, author] = await Promise.all([
      this.patterns(),
      indicatorHits(input, this.intelligence),
      authorFinding(input, this.intelligence),
    ]);
    const hits = [...known, ...input.documents.flatMap((document) => patterns.hitsIn(document))];
    const unread = input.documents
      .filter(({ indicators }) => indicators.length >= MAX_INDICATORS)
      .map(({ path }) => ({
        file: path,
        reason: `only its first ${MAX_INDICATORS} addresses and hashes were looked up`,
      }));
    return {
      findings: [...findingsOf(hits), ...(author ? [author] : [])],
      unread,
      ...(patterns.refused.length > 0 && { note: `signatures left out: ${patterns.refused.join(', ')}` }),
    };
  }

  private async patterns(): Promise<PatternSet> {
    const { id, source } = await this.intelligence.revision();
    const revision = `${source} ${id}`;
    if (this.compiled?.revision !== revision) {
      this.compiled = { revision, patterns: await compilePatterns(await this.intelligence.patterns()) };
    }
    return this.compiled.patterns;
  }
}
