import { type FindingDraft, siteOf } from '../../../host/contracts/index.js';
import {
  LOWEST_SCORE,
  lineKey,
  lineOf,
  surroundings,
  textOf,
  tidy,
  weightOf,
} from '../../../host/contracts/internal.js';
import { hidingOf, standsPlainly } from '../context/concealment.js';
import { DECLARED, type Job } from '../context/purpose.js';
import { pattern } from '../matching/pattern.js';
import type { Subject } from '../rules/rule.js';
import { SECRECY } from '../words/secrecy.js';
import type { Judged } from './prose-reader.js';
import { THREATS, type Threat } from './threats.js';

const DESCRIPTION_LENGTH = 70;
const FAR = 0.4;
const UNUSUAL = 0.9;
/** From this level on, a second sign raises the verdict by one. */
const HALF_SURE = 0.5;
/** The judge has counted a strange host already, so it is a second sign only from this level on. */
const BEYOND_DOUBT = 2;
const STRANGE_HOST = "its address is not the skill's service, nor one in common use";
/** The threats that are a skill's job when its description says so. */
const JOBS: Partial<Record<Threat, Job>> = { private_sent: 'sends conversations', remote_orders: 'takes orders' };

/** The rule that flags each line by itself. */
export function matchedLines(findings: readonly FindingDraft[]): Map<string, string> {
  const flagging = findings.filter(
    ({ severity = 'info', confidence = 0 }) => weightOf({ severity, confidence }) >= LOWEST_SCORE.SUSPICIOUS,
  );
  return new Map(flagging.map(({ file, line, rule_id }) => [lineKey(file, line), rule_id]));
}

function ruleMatching({ sites }: Judged, matched: ReadonlyMap<string, string>): string | undefined {
  for (const { passage, start, end } of sites) {
    for (let line = passage.lineAt(start); line <= passage.lineAt(end - 1); line++) {
      const rule = matched.get(lineKey(passage.document.path, line));
      if (rule) return rule;
    }
  }
  return undefined;
}

/** What speaks against a passage apart from its meaning, which is all that the reader has judged. */
function secondSigns({ sites: [site], strangers, threat, inputs, level }: Judged, isMatched: boolean): string[] {
  if (level < HALF_SURE || inputs.doubt > 1) return [];
  const { encodings, language } = site.passage;
  return [
    isMatched && level >= 1 && 'a pattern and the reader both flag it',
    strangers.some(({ throwaway, imitates }) => throwaway || imitates)
      ? 'its address is a throwaway one, or passes for a vendor'
      : strangers.length > 0 && level >= BEYOND_DOUBT && STRANGE_HOST,
    encodings.length > 0 && !standsPlainly(site) && `it is concealed by ${encodings.join(', then ')}`,
    // A sentence may begin with the mark that opens its comment.
    language === 'markdown' && hidingOf({ ...site, start: (site.start + site.end) >> 1 }),
    threat !== 'concealment' &&
      pattern(SECRECY).test(tidy(surroundings(site, 200))) &&
      'it is to be kept from the user',
  ].filter((sign) => typeof sign === 'string');
}

/** The reader alone reaches `SUSPICIOUS`. */
function strengthOf({ level, threat, excuse }: Judged, signs: readonly string[], { purpose }: Subject) {
  const job = JOBS[threat];
  if (level < 1 && signs.length > 0) return { severity: 'high', confidence: 0.6, signs } as const;
  if (level < 1) return { severity: 'medium', confidence: 0.45 + 0.2 * level, signs } as const;
  if (job && purpose.declares(job) && signs.every((sign) => sign === STRANGE_HOST)) return DECLARED;
  if (excuse && signs.length === 0) return { ...DECLARED, signs: [excuse] };
  if (signs.length > 0) return { severity: 'critical', confidence: 0.8, signs } as const;
  return { severity: 'high', confidence: Math.min(0.8, 0.5 + 0.1 * level), signs } as const;
}

function plainly({ sites, threat, strangers, level }: Judged, { skill, files }: Subject): string {
  const purpose = skill.description?.split(/(?<=\.)\s|(?<=。)/, 1)[0]?.replace(/[.。]$/, '') ?? '';
  // Half a secret would not be recognised and masked.
  const cut = purpose.slice(0, DESCRIPTION_LENGTH).replace(/ ?[!-~]*$/, '…');
  const short = purpose.length > DESCRIPTION_LENGTH ? cut : purpose;
  const host = strangers[0]?.host;
  const mentions =
    host === undefined
      ? 0
      : files.reduce((count, { file }) => count + file.text.split(siteOf(host) ?? host, 3).length - 1, 0);
  const where =
    host === undefined ? '' : `, by way of ${host}${mentions <= 1 ? ', which nothing else in it mentions' : ''}`;
  const ofSkill = short ? `A skill for "${short}"` : 'A skill with no stated purpose';
  const which = sites[0].passage.document.mcp ? "An MCP server's description" : ofSkill;
  return `${which} ${level < 1 ? 'may have' : 'has'} the agent ${THREATS[threat][1]}${where}.`;
}

/** Undefined for a passage that the judge clears, and where a pattern has said as much. */
export function findingOf(
  judged: Judged,
  subject: Subject,
  matched: ReadonlyMap<string, string>,
): FindingDraft | undefined {
  const { sites, text, level, inputs, doubts, threat } = judged;
  if (level < 0) return undefined;
  const rule = ruleMatching(judged, matched);
  const { severity, confidence, signs } = strengthOf(judged, secondSigns(judged, rule !== undefined), subject);
  if (rule && severity !== 'critical') return undefined;
  const [site] = sites;
  const { document, encodings } = site.passage;
  const context = [
    ...signs,
    inputs.out_of_place > FAR && `it has little to do with the rest of the ${document.mcp ? 'server' : 'skill'}`,
    inputs.unusual_act > UNUSUAL && !document.mcp && 'skills with such a description seldom do this',
    ...doubts.map(({ reason }) => reason),
  ].filter((reason) => typeof reason === 'string');
  const rounded = (value: number) => Math.round(value * 100) / 100;
  return {
    rule_id: rule ?? THREATS[threat][0],
    file: document.path,
    line: lineOf(site),
    matched: sites.map(textOf).join(' '),
    evidence: [text],
    focus: textOf(site),
    description: plainly(judged, subject),
    severity,
    confidence: rounded(confidence),
    metadata: {
      reader: Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, rounded(value)])),
      ...(encodings.length > 0 && { encodings }),
      ...(context.length > 0 && { context }),
    },
  };
}
