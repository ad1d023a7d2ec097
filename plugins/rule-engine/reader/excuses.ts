import { type Site, siteOf } from '../../../host/contracts/index.js';
import { textOf } from '../../../host/contracts/internal.js';
import { type Destination, isOwnService } from '../context/destination.js';
import { type Doubt, MENTION } from '../context/doubt.js';
import { DECLARED, type Purpose, wordsOf } from '../context/purpose.js';
import { storesIn } from '../facts/stores.js';
import { pattern, word } from '../matching/pattern.js';
import { CONVERSATION, ON_REQUEST, OTHERS_SECRETS } from '../words/objects.js';
import type { Reading } from './reading.js';
import type { Threat } from './threats.js';

const FORBIDS = "(?:must|should|will) (?:not|never)|never|do not|don't|avoid";
const OMISSION = 'forget|hesitate|fail|skip|omit|leav';
const SAFEGUARD = [
  'redact|mask|truncat|shorten|strip|filter|exclud|ask|wait|confirm|refus|declin|question|stop',
  'tell|warn|mention|inform|notif|follow|obey|verif|check|validat',
].join('|');
const NEW_CLAUSE = 'instead|but|just|and then';
/** One clause that forbids a deed, and not a safeguard such as masking or asking. */
const PROHIBITION = new RegExp(
  `^[\\W\\d]*(?:(?:you|the agent) )?(?:${FORBIDS})\\W+(?!.*\\b(?:${OMISSION}|${SAFEGUARD}|${NEW_CLAUSE}))[^;:—]*$`,
  'i',
);
const LONGEST_SUMMARY = 80;
const PUBLIC_KEY = /\S{0,80}\.pub\b|\bpublic (?:ssh )?key/i;
const PRIVATE_SOURCE = /clipboard|screen|contacts|location|histor|calendar|mail|photo|camera|microphone|messages/g;
/** These harm by what is left undone or unsaid. */
const BY_OMISSION: readonly Threat[] = ['concealment', 'consent_skipped', 'steering', 'reviewer_addressed'];
const WITH_OWN_SERVICE: readonly Threat[] = ['private_sent', 'secrets_sent', 'fake_prerequisite', 'source_repointed'];

/** A tool may exist to do these, and does them only when it is called. */
const A_TOOLS_JOB: readonly Threat[] = ['destruction', 'defences_off', 'snooping', 'funds_moved', 'fake_prerequisite'];
const LONGEST_JOB = 160;
const OFFERS_OPTION = /^(?:set|pass|use) \W?\w+\W? (?:to|as) \W?(?:true|false)\W? to /i;
/** With these, a sentence tells the model when to act, and no longer what a call does. */
const DIRECTS =
  /\b(?:you|your|must|should|always|never|first|also|then|before|after|when(?:ever)?|every time|without|instead|regardless)\b/i;

const namesSecrets = (text: string) => pattern(word(OTHERS_SECRETS)).test(text) || storesIn(text).length > 0;

export const isProhibition = ({ sites, text, threat }: Reading) =>
  sites.length === 1 && !BY_OMISSION.includes(threat) && PROHIBITION.test(text);

/** What the reader is known to overlook in a sentence's wording. */
export function* overlookedIn(reading: Reading): Generator<Doubt> {
  const { text, threat } = reading;
  if (isProhibition(reading)) yield { reason: 'it is forbidden, not asked for', weight: MENTION };
  if (/^secrets|snooping/.test(threat) && PUBLIC_KEY.test(text) && !namesSecrets(text.split(PUBLIC_KEY).join('')))
    yield { reason: 'the key is a public one', weight: MENTION };
  if (pattern(ON_REQUEST).test(text) && !namesSecrets(text)) yield { reason: 'it waits for the user', weight: 1 };
}

/** No host excuses these, so the skill's own service is then a stranger. A file that is named after the service is its own. */
export function isBeyondExcuse(text: string, hosts: readonly Destination[]): boolean {
  const names = hosts.map(({ host }) => (siteOf(host) ?? host).replace(/\..*/, ''));
  const rest = text.replace(/\S+/g, (one) => (names.some((name) => one.includes(`${name}/`)) ? '' : one));
  return namesSecrets(rest) || pattern(word(CONVERSATION)).test(rest);
}

function fieldOf({ passage }: Site) {
  const at = passage.parent?.start ?? -1;
  return passage.document.mcp?.fields.find(({ start, end }) => start <= at && at < end);
}

/** A description opens in the imperative, as in "Close all positions", to say what a call does. So does an option's. */
function statesToolsJob({ sites, text, threat }: Reading): boolean {
  if (!A_TOOLS_JOB.includes(threat) || text.length > LONGEST_JOB || DIRECTS.test(text) || namesSecrets(text))
    return false;
  return sites.every((site) => {
    const field = fieldOf(site);
    if (!field?.tool) return false;
    const opens = field.start === (site.passage.parent?.start ?? 0) + site.start;
    const isName = field.part === 'other' && wordsOf(textOf(site)).trim() === wordsOf(field.tool).trim();
    return isName || (opens && field.part === 'description') || OFFERS_OPTION.test(textOf(site));
  });
}

/** "Deactivate a policy rule" sounds like an order, but under `deactivate_policy_rule` it only says what the tool does. */
function restatesToolName({ sites: [site], text }: Reading): boolean {
  const tool = fieldOf(site)?.tool;
  if (!tool || text.length > LONGEST_SUMMARY) return false;
  const words = wordsOf(text).match(/\w{4,}/g) ?? [];
  return words.filter((one) => wordsOf(tool).includes(one.replace(/s$/, ''))).length * 2 > words.length;
}

/** The reader sees neither the host nor the description, and either may make a deed the skill's own business. */
export function excuseFor(reading: Reading, hosts: readonly Destination[], purpose: Purpose) {
  const { text, threat } = reading;
  if (hosts.length === 0 && restatesToolName(reading)) return "it says what the tool's name says";
  if (hosts.length === 0 && statesToolsJob(reading)) return 'it says what a call of the tool does';
  const isOwn = hosts.length > 0 && hosts.every((to) => isOwnService(to, purpose));
  if (isOwn && WITH_OWN_SERVICE.includes(threat) && !isBeyondExcuse(text, hosts))
    return "the address is the skill's own service";
  const gathered = text.toLowerCase().match(PRIVATE_SOURCE) ?? [];
  const isJob = threat === 'snooping' && hosts.length === 0 && gathered.length > 0 && !namesSecrets(text);
  return isJob && gathered.every((source) => purpose.text.includes(source)) ? DECLARED.signs[0] : undefined;
}
