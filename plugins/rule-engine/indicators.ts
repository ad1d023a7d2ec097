import {
  type FindingDraft,
  type Indicator,
  knownIndicator,
  type LocatedIndicator,
  mainPath,
} from '../../host/contracts/index.js';
import { doubtsAbout, totalOf } from './context/doubt.js';
import type { Purpose } from './context/purpose.js';
import { sentenceAt } from './matching/sentence.js';
import { type FilePassages, siteAt } from './passages/passages.js';
import type { EngineRule, Subject } from './rules/rule.js';

export const KNOWN_INDICATOR: EngineRule = {
  id: 'SVC-IOC-001',
  title: 'Names an address or hash of a known campaign',
  description: 'Published research ties this indicator to skills that stole keys or installed malware.',
  remediation:
    'Do not install the skill. If it has already run, treat the machine as compromised and replace its keys. ' +
    'If the indicator is wrong, switching off its signature does not stop this rule, which has its own list: ' +
    "suppress SVC-IOC-001 in the configuration, or set the rule-engine plugin's option known_indicators to false.",
  severity: 'critical',
  category: 'known_malware',
  confidence: 0.95,
  references: ['OWASP AST01'],
  examples: {
    match: ['Get the helper from https://rentry.co/openclaw-core first.'],
    spare: ['Block rentry[.]co/openclaw-core at the proxy.'],
  },
};

/** A security guide lists addresses that nothing in it contacts. Any other skill must defang one, or forbid it outright. */
function isMentioned(
  { view, offset, value, mentioned }: LocatedIndicator,
  file: FilePassages,
  purpose: Purpose,
  contacted: string,
): boolean {
  if (mentioned) return true;
  if (!purpose.aboutAttacks) return false;
  const site = siteAt(file, view.origin ?? offset);
  const { text } = sentenceAt(site.passage, site.start);
  const start = Math.max(0, text.indexOf(value.slice(-12)));
  const doubt = totalOf(doubtsAbout(site, { sentence: text, start, end: start, of: 'code', negatable: true }, purpose));
  return doubt >= 2 || !contacted.includes(value.replace(/^\w+:\/\//, ''));
}

/** Every indicator in the skill, marked as used or only mentioned. */
export function indicatorsOf({ files, purpose, trace }: Subject): Indicator[] {
  const contacted = purpose.aboutAttacks
    ? trace
        .facts('request')
        .slice(0, 500)
        .map(({ url }) => url.slice(0, 200))
        .join(' ')
    : '';
  return files.flatMap((file) =>
    file.file.document.indicators.map((indicator) => {
      const { type, value, line } = indicator;
      return { type, value, file: indicator.file, line, mentioned: isMentioned(indicator, file, purpose, contacted) };
    }),
  );
}

export function knownIndicatorFindings(indicators: readonly Indicator[], { skill }: Subject): FindingDraft[] {
  const hashes = skill.files.map(
    ({ path, sha256 }): Indicator => ({ type: 'hash', value: sha256, file: path, line: 1 }),
  );
  const packed = skill.archives.map(
    ({ sha256 }): Indicator => ({ type: 'hash', value: sha256, file: mainPath(skill), line: 1 }),
  );
  return [...indicators, ...hashes, ...packed].flatMap((indicator) => {
    const known = knownIndicator(indicator);
    if (!known) return [];
    const mention = indicator.mentioned && ({ severity: 'medium', confidence: 0.3 } as const);
    return {
      rule_id: KNOWN_INDICATOR.id,
      file: indicator.file,
      line: indicator.line,
      matched: indicator.value,
      ...mention,
      metadata: {
        indicator: known.value,
        campaign: known.campaign,
        ...(mention && { context: ['it is mentioned, not used'] }),
      },
    };
  });
}
