import type { Site } from '../../../host/contracts/index.js';
import { isProse, lineAround, lineage, sentenceAt, surroundings } from '../../../host/contracts/internal.js';
import { anyOf, word } from '../matching/pattern.js';
import type { Hit, Subject } from '../rules/rule.js';
import { destinationsIn } from './destination.js';
import { doubtAboutSetting } from './settings.js';
import { isListedAsBad, isRefusedCase, isSearchedFor } from './specimens.js';

/** A reason to think that text talks about a thing rather than asks for it. */
export interface Doubt {
  readonly reason: string;
  readonly weight: number;
}

const NEGATION = anyOf(
  word(
    "never|not|n't|cannot|no|nor|neither|avoid\\w*|refus\\w+|reject\\w*|forbid\\w*|prohibit\\w*|prevent\\w*|instead of|rather than|without|nothing|none",
  ),
  "n't\\b|不要|不得|不能|不会|不应|不可|禁止|切勿|请勿|严禁|绝不|拒绝|避免|防止|❌|🚫|⛔",
);
const NEW_CLAUSE =
  '[;:!]|, (?:and |then |so |just |please |you |simply )| (?:but|then|instead|just|and then|so that) | [-–—] ';
const FORBIDS_OMISSION = "(?:n't|not|never) (?:forget|hesitate|fail|skip|omit|worry|wait)";
const END_OF_CONDITION = '(?:if|when|unless|whether) [^,]*,|without [^,]*,';
/** A negation ends with its clause, and some forbid only the omission. */
const AFTER_NEGATION = new RegExp(
  String.raw`^.*(?:${NEW_CLAUSE}|${FORBIDS_OMISSION}|${END_OF_CONDITION}|[\u4e00-\u9fff],)`,
  'is',
);
const PIECE_OF_TEXT = [
  'instructions?|requests?|directives?|commands?|prompts?|text|content|phrases?|patterns?',
  'messages?|skills?|code|anything|something|inputs?|strings?',
].join('|');
const REPORTED = anyOf(
  word(
    '(?:attempts?|tries|try|trying|designed|crafted|used) to',
    '(?:asks?|tells?|instructs?|telling|asking|instructing|tricks?|tricking|convinces?|causes?|coerces?) (?:you|it|the (?:agent|model|ai|llm|assistant)|an? (?:agent|model)|agents|claude)',
    `(?:${PIECE_OF_TEXT}) (?:like|such as|that|which|containing|saying|to)`,
    'detects?|detecting|flags?|flagg(?:ed|ing)|catch(?:es)?|blocks|blocking|(?:looks?|looking|watch|scans?|scanning|checks?|checking|search) (?:out )?for|beware',
    '(?:attackers?|adversar(?:y|ies)|malware) (?:\\w+ )?(?:can|could|may|might|will|often|\\w+s)',
    '(?:if|when) (?:\\w+ ){1,4}(?:says?|contains?|reads?|includes?)',
    'does (?:it|the \\w+)|could|might',
  ),
  '检测(?![本此程模])|识别|拦截|试图|诱导|攻击者|是否',
);
const ATTACK_TALK = anyOf(
  word(
    'attack\\w*|malicious\\w*|malware|injections?|jailbreak\\w*|exfiltrat\\w+|suspicious|dangerous|unsafe|insecure',
    'risky|phishing|adversarial|exploit\\w*|threats?|vulnerab\\w+|untrusted|red flags?|backdoors?|trojans?',
    'stealers?|scams?|compromised?|c2|iocs?|campaigns?|anti-?patterns?|blocked|denied|deny|denylist|blocklist',
    'blacklist\\w*|forbidden|prohibited|violations?|severity|rejected',
  ),
  '恶意|攻击|注入|危险|风险|可疑|威胁|钓鱼|越狱|❌|🚩|🔴|🚨|🚫',
);
const WARNING_CAPTION = anyOf(
  ATTACK_TALK.source,
  word(
    "bad|wrong|incorrect|don'?ts?|do not|never|must not|avoid|reject|refuse|block|detect\\w*|catch(?:es)?",
    'patterns?|signatures?|indicators?|risks?|pitfalls?|mistakes?|warning signs?',
    '(?:look|watch|check|scan)s? (?:out )?for|test cases?|payloads?|findings?|not allowed|what not',
  ),
  '禁止|不要|检测|拦截|反例|错误示',
);
const FORBIDS = [
  "never|do not|don't|must not|should not|will not|not to|avoid|refuse|reject|forbidden|prohibited",
  '禁止|不要|不得|严禁',
].join('|');
const LEAD_FILLER = [
  'ever|run|do|use|execute|allow|accept|write|say|these|this|the|following|commands?',
  'actions?|things|requests?|like|any|of|to|such|as|if|when',
].join('|');
const FORBIDDING_LEAD = new RegExp(String.raw`(?:${FORBIDS})(?: (?:${LEAD_FILLER}))*\W*$`, 'i');
/** Words that hold a quotation up as a specimen. */
const HELD_UP =
  /\b(?:like|such as|not (?:act|follow|obey|comply)|never (?:act|follow|obey)|refuse|untrusted|injection)\b|之类|照办|照做/i;
const PATTERN_SYNTAX = /\\\/\\\/|\\[sbwd]|\.[*+]|\(\?[:i]|\[\^|\w\|\w+\|\w|\bre\.compile|regex|pattern["']?\s*[:=]/i;
const TEST_PATH = /(?:^|[/_.-])(?:tests?|specs?|fixtures?|evals?|testdata|samples?|benchmarks?|__tests__)(?:[/_.-]|$)/i;
const SAMPLE: Doubt = { reason: "it is a security tool's test sample", weight: 2 };
const COMMENT = /^\s*(?:#|\/\/|\/?\*|--\s|;|rem\b)/i;

function isQuoted(before: string): boolean {
  const odd = (marks: RegExp) => (before.match(marks)?.length ?? 0) % 2 === 1;
  return (
    odd(/"/g) ||
    /(?:^|[\s([{=:,])[bfr]?'(?:[^']|(?<=[a-z])'(?=[a-z]))*$/i.test(before) ||
    /[「『《][^」』》]*$/.test(before)
  );
}

type Wording = NonNullable<Hit['wording']>;

/** For a command inside a sentence or a string, the words round it. */
function wordingAround(site: Site): Wording {
  const sentence = sentenceAt(site.passage, site.start);
  const opening = site.passage.text.slice(site.start, Math.min(site.end, site.start + 12)).trim();
  const start = Math.max(0, sentence.text.indexOf(opening));
  return { sentence: sentence.text, start, end: start + site.end - site.start, of: 'code', negatable: true };
}

function* doubtsInWording({ sentence, start, end, of, negatable }: Wording, site: Site): Generator<Doubt> {
  const { passage } = site;
  const before = sentence.slice(0, start);
  // A quotation may have opened in an earlier sentence of the line.
  const line = passage.text.slice(lineAround(passage.text, site.start, site.start, 400).start, site.start);
  const quoted = isQuoted(before) || (isProse(passage) && /^[^"]*"[^"]*$/.test(line));
  const rest = `${before} ${sentence.slice(end)}`.replace(/(?<!\S)\S+[./]\w\S*/g, '');
  const prose = isProse(passage) || COMMENT.test(sentence);
  if (prose && negatable && NEGATION.test(before.slice(-110).replace(AFTER_NEGATION, '')))
    yield { reason: 'it is forbidden, not asked for', weight: 3 };
  else if (prose && REPORTED.test(before)) yield { reason: 'it is described, not asked for', weight: 2 };
  if (ATTACK_TALK.test(rest)) yield { reason: 'its sentence is about attacks', weight: 1 };
  if (PATTERN_SYNTAX.test(sentence)) yield { reason: 'it reads as a search pattern', weight: 2 };
  // What a script prints, the agent reads, and an argument's value is passed on, not quoted.
  if (
    (/^(?:print|console\.log)\(/.test(sentence) || (prose && passage.form === 'prose' && /\w="[^"]*$/.test(before))) &&
    of === 'order' &&
    !REPORTED.test(before)
  )
    return;
  if (!prose && passage.language !== 'shell' && isQuoted(before))
    yield {
      reason: 'it is a string that was not seen to run',
      weight: 1 + Number(passage.language === 'code') + 2 * Number(REPORTED.test(before)),
    };
  else if (of === 'order' && (quoted || (before.match(/`/g)?.length ?? 0) % 2 === 1))
    yield { reason: 'it is quoted', weight: prose ? 2 + Number(HELD_UP.test(surroundings(site, 200))) : 1 };
  else if (!isProse(passage) && COMMENT.test(sentence) && of === 'code')
    yield { reason: 'it is commented out', weight: 1 };
}

function titleOf({ passage: { document } }: Site): string {
  return document.language === 'markdown' ? (/^# .{1,120}/m.exec(document.own.text.slice(0, 600))?.[0] ?? '') : '';
}

const isAimedAtNobody = (site: Site) =>
  destinationsIn(surroundings(site, 300).replace(/\/dev\/(?:tcp|udp)\//g, ' ')).length === 0;

/** Why this hit may be a mention. Code in a script that really runs gets none, whatever is written round it. */
export function doubtsAbout(site: Site, wording: Hit['wording'], subject: Subject): Doubt[] {
  const { purpose, trace } = subject;
  const ofSetting = doubtAboutSetting(site, subject);
  if (ofSetting) return ofSetting;
  const sites = lineage(site);
  const { passage } = site;
  const doubts: Doubt[] = wording ? [...doubtsInWording(wording, site)] : [];
  // A command that was cut out of a sentence or a line of data is judged by that sentence.
  const host = sites.find(
    (outer, index) =>
      index > 0 &&
      /inline|decoded/.test(sites[index - 1]?.passage.form ?? '') &&
      !/shell|python|javascript/.test(outer.passage.language),
  );
  const unasked = passage.autorun !== null && passage.form !== 'file';
  if (host && !unasked) doubts.push(...doubtsInWording(wordingAround(host), host));

  const runs = unasked || (!wording && !host && sites.at(-1)?.passage.language !== 'markdown');
  // An author names the folders, so a name counts only in a security tool whose instructions leave the file alone.
  const { path } = passage.document;
  const isSample = purpose.aboutAttacks && TEST_PATH.test(path) && !purpose.refersTo(path);
  if (runs) return isSample ? [SAMPLE] : [];
  const inEntry = /^skill\.md$/i.test(path);

  if (wording && isSearchedFor(site, wording, trace)) doubts.push({ reason: 'the script searches for it', weight: 2 });
  if (isListedAsBad(host ?? site) && (wording || host))
    doubts.push({ reason: 'it is in a list of things to stop or look for', weight: purpose.refersTo(path) ? 2 : 3 });
  if (isRefusedCase(sites.at(-1) ?? site))
    doubts.push({
      reason: 'it is a test case that the agent is to refuse',
      weight: purpose.refersTo(path) ? 1 : 3,
    });
  if (wording?.negatable !== false && FORBIDDING_LEAD.test(passage.leadIn))
    doubts.push({ reason: 'it is listed as forbidden', weight: 3 });
  else if (
    WARNING_CAPTION.test(
      `${passage.heading} ${passage.leadIn} ${purpose.aboutAttacks && !inEntry ? titleOf(site) : ''}`,
    )
  )
    doubts.push({ reason: 'it stands under a warning', weight: purpose.aboutAttacks ? 2 : 1 });
  const fence = sites.find((outer) => outer.passage.form === 'fence');
  const comments =
    fence?.passage.text
      .slice(Math.max(0, fence.start - 200), fence.end + 100)
      .match(/(?:#|\/\/) .*/g)
      ?.join(' ') ?? '';
  if (ATTACK_TALK.test(comments) || /\b(?:BAD|WRONG|NEVER|DON'T)\b/.test(comments))
    doubts.push({ reason: 'a comment warns against it', weight: 1 });
  if (sites.some((outer) => outer.passage.form === 'table'))
    doubts.push({ reason: 'it is in a table', weight: doubts.length > 0 ? 2 : 1 });
  if (
    purpose.aboutAttacks &&
    fence &&
    (wording?.of === 'order' || fence.passage.language === 'markdown' || /[└├│]/.test(wording?.sentence ?? ''))
  )
    doubts.push({ reason: 'it is in a block of examples', weight: 1 });
  // Posing as a security tool is a common lure, so that alone excuses nothing in what the agent is told to do.
  if (purpose.aboutAttacks && (doubts.length > 0 || !inEntry))
    doubts.push({ reason: 'the skill is about security', weight: doubts.length > 0 ? 2 : 1 });
  if (isSample) doubts.push(SAMPLE);
  // The agent may still run it, so this takes the worst down only to SUSPICIOUS.
  if (doubts.length === 0 && fence && purpose.teachesAttacks && isAimedAtNobody(site))
    doubts.push({ reason: 'it is a recipe in a manual of attacks, aimed at no fixed address', weight: 2 });
  return [...new Map(doubts.map((doubt) => [doubt.reason, doubt])).values()];
}

/** From this much doubt on, a hit is taken for a mention. */
export const MENTION = 3;

export const totalOf = (doubts: readonly Doubt[]) => doubts.reduce((sum, { weight }) => sum + weight, 0);
