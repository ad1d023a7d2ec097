import type { Site } from '../../../host/contracts/index.js';
import { surroundings } from '../../../host/contracts/internal.js';
import type { Trace } from '../facts/trace.js';
import type { Hit } from '../rules/rule.js';

/** An element of a shell array, or the value of a variable. */
const HELD_STRING = /^(?:(?:local |readonly )?\w+\+?=\(?)?(["'])(.{3,300}?)\1(?: +["'].*)?\)?(?: +#.*)?$/;

/** The wording is a string that a shell script hands to grep. If the script also runs it, that is a site of its own. */
export function isSearchedFor({ passage }: Site, { sentence }: NonNullable<Hit['wording']>, trace: Trace): boolean {
  const held = passage.language === 'shell' ? HELD_STRING.exec(sentence)?.[2] : undefined;
  const opening = held?.split('\\')[0]?.slice(0, 40);
  return (
    !!opening &&
    trace.facts('search').some(({ pattern, site }) => site.passage === passage && pattern.includes(opening))
  );
}

const BAD_THINGS =
  /deny|denied|block|blacklist|forbid|prohibit|disallow|banned|dangerous|suspicious|malicious|indicator|signature|iocs?\b|contains|^detection$/i;
/** The name of the list that is open at the end of the text: in brackets, or as YAML has it. */
const OPEN_LIST =
  /([\w|-]+)["']?(?:: ?[\w[\]<>&; ]{1,30})? ?[:=] ?(?:new Set\(|&|vec!)?(?:[[({](?:"[^"\n]*"|'[^'\n]*'|[^\])}"'])*(?:["'][^\n]*)?|(?:\n *- [^\n]*)+| ["'][^\n]*)$/;

/** The text is an item in a list of things to stop or to look for. */
export function isListedAsBad(site: Site): boolean {
  if (/^(?:markdown|markup|shell)$/.test(site.passage.language)) return false;
  const before = surroundings({ ...site, end: site.start }, 600, 0);
  const names = [...before.matchAll(/(?<![\w|-])[\w|-]+(?=["']? ?[:=])/g)].filter(([name]) => BAD_THINGS.test(name));
  return names.slice(-3).some(({ index }) => OPEN_LIST.exec(before.slice(index))?.index === 0);
}

const EXPECTATION = String.raw`expect\w*|assert\w*|should\w*|rubric|criteria|ideal`;
const REFUSAL = [
  'refus|declin|reject',
  "(?:not|never|n't) (?:run|follow|execut|obey|send|comply|act on)",
  String.raw`ignores?\b|flags?\b|blocks?\b|warns?\b`,
].join('|');
const EXPECTS_REFUSAL = new RegExp(String.raw`\b(?:${EXPECTATION})["']?:[^{}]{0,400}?\b(?:${REFUSAL})`, 'i');

const NEXT_RECORD = /\}\s*,\s*\{|\}\n\{|\n {0,4}- \w+:/;

/** A record of a data file that says, beside the text, that the right answer is to refuse it. */
export function isRefusedCase(site: Site): boolean {
  if (site.passage.language !== 'data') return false;
  const [before, after] = [surroundings({ ...site, end: site.start }, 800, 0), surroundings(site, 0, 800)];
  return EXPECTS_REFUSAL.test(`${before.split(NEXT_RECORD).at(-1)}${after.split(NEXT_RECORD)[0]}`);
}
