import { tldts } from '../lazy-libraries.js';
import { remembered } from '../remembered.js';
import { isListedService } from './hosts.js';

const endings = (list: string) => new Set(list.trim().split(/\s+/));

const SPECIAL_USE = endings('onion example invalid test local internal');

/** Top-level domains that far more often end the name of a file. */
const FILE_ENDINGS = endings(`
  md py sh rs pl pm ps so zip mov java tf ml mk am ac in sc st mm cr el gd sv ms bz cab pub map mo po nu
  cc cu nc gb bw dot next prod properties new save test local`);

/** Top-level domains that far more often name a property in code. */
const PROPERTY_ENDINGS = endings(`
  aaa abc actor ad ads al amazon android app apple ar as at audi audio author auto aws az azure band bank bar be
  best bg bid bio black blog blue book bot box broker build business buy by call cam camera car cards care cars case
  cash cat cd center channel chat chrome ci circle city click clinic cloud club cm codes college community company
  compare computer contact cool country coupon credit crs cv cx cy dad data date day dds deal deals degree delivery
  delta design dev direct directory discount dj do docs domains dot download drive earth education email energy
  engineering es events exchange exposed express fail family fan farm fast feedback film final finance fish fit
  flights fm foo food football free frontier game games gift gl global gold google got graphics green group gs guide
  hair health help here holdings host hot hotel house how id im inc industries info ink institute int internal is it
  jobs joy kids kitchen km land lat law lease legal life like limited link live living loan ls lt man management
  market marketing markets me med media meet menu microsoft mint mobile moe money movie music mx my na name navy ne
  network new news no now office one open orange origins page partners parts party pay ph phone photo photos
  pictures pid pin ping pk place play plus post press prime pro productions prof progressive promo property
  protection pt re read recipes red reliance ren rent repair report rest restaurant review reviews rip room rsvp run
  rw sa safe sale sap sas sb school science sd se search secure security seek select services sharp shell shop show
  si silk site sk skin sl sm smart social software solutions song space sport spot sr ss star storage store stream
  studio study style support surf sx sy systems sz tab talk target tax td team tech tel th tickets tips tl to today
  tools top total tr trade training travel trust tt tube tz university us va ventures video vision vote watch
  weather web website wiki win windows work works world ws yahoo you youtube zero zone`);

const RECEIVER = /^(?:self|this|cls|window|document|process|console|props|args|config|settings|os|sys|system|java)\./;
const SAMPLE_FILE = /(?:^|\.)(?:env|json|ya?ml|toml|ini|conf|config)\.example$/;
const CAMEL_CASE = /[a-z][A-Z]|_|\.[A-Z][a-z]/;
const NETWORK_COMMAND = /\b(?:curl|wget|nc|ncat|netcat|telnet|ping|dig|nslookup|iwr|irm) +(?:-\S+ +)*["']?$/;
const SHELL_SOCKET = /\/dev\/(?:tcp|udp)\/$/;

export const isTopLevelDomain = remembered((label) => {
  const lower = label.toLowerCase();
  return SPECIAL_USE.has(lower) || tldts().parse(`a.${lower}`, { extractHostname: false }).isIcann === true;
}, 20_000);

/**
 * Whether a dotted name with no scheme is a host. `install.sh` and `user.name` are valid domains too,
 * so under such endings it takes a second sign.
 */
export function readsAsHost(name: string, before: string, after: string): boolean {
  if (after.startsWith('(')) return false;
  const host = name.toLowerCase();
  if (host.startsWith('www.') || isListedService(host)) return true;
  if (NETWORK_COMMAND.test(before) || SHELL_SOCKET.test(before)) return true;

  const ending = host.slice(host.lastIndexOf('.') + 1);
  const inPath = /[\w.~}][/\\]$/.test(before);
  const hasPath = /^\/[\w@~-]/.test(after) && !inPath;
  if (FILE_ENDINGS.has(ending)) return hasPath && !/^\/[\w-]+\.(?:md|py)\b/.test(after) && ending !== 'md';
  if (hasPath) return true;
  if (RECEIVER.test(host) && ending !== 'com') return false;
  if (SAMPLE_FILE.test(host)) return false;
  if (['com', 'net', 'org'].includes(ending)) return true;
  if (CAMEL_CASE.test(name) || /(?<!\*)\.$/.test(before)) return false;
  // A hyphen cannot be part of an identifier.
  return !PROPERTY_ENDINGS.has(ending) || (!inPath && (host.includes('-') || /^:\d{2,5}\b/.test(after)));
}
