import { parse } from 'tldts';
import { isListedService } from './hosts.js';

const endings = (list: string) => new Set(list.trim().split(/\s+/));

const SPECIAL_USE = endings('onion example invalid test local internal');

/** Top-level domains that far more often end the name of a file. */
const FILE_ENDINGS = endings(`
  md py sh rs pl pm ps so zip mov java tf ml mk am ac in sc st mm cr el gd sv ms bz cab pub map mo po nu
  next prod properties new save test local`);

/** Top-level domains that far more often name a property in code. */
const PROPERTY_ENDINGS = endings(`
  id name data is as at to do it no be by my us me ad al ar es fm im ls lt ne re si sk va ws
  app dev run info page email style video audio media search host date day group link live now open show
  store stream target total post read call click events services tools world zone center global
  select session security software support systems team work report review reviews status storage network
  fail final foo bar box build channel chat city codes company computer contact country download
  earth exchange express family film fit free help home hot how law lease life like market menu meet mobile
  money movie music news one phone photo photos pin place play plus press promo property safe sale
  schema school secure shell shop site skin social solutions space spot tab tax top trade training
  travel trust tube video watch weather website wiki win book bot broker business cloud compare credit
  delivery design direct directory discount domains drive energy engineering finance game games green
  health image industries internal int jobs kids land limited living loan moe parts pay pid ping pro
  red rest room run science seek song studio study surf talk tech today vision vote active android
  apple author aws azure black blue blog buy camera cards care case cash circle clinic club coupon
  deal docs dot fast fan feedback football gift gold google graphics guide here house inc lat
  legal man management marketing med microsoft navy office partners party prime productions rent
  restaurant sap sas server sport tickets tips university ventures works yahoo you youtube amazon
  chrome audi cam car cars cool food frontier hair joy new ren rip style abc aaa auto band bank best bid
  bio college community dad deals education exposed farm fish flights holdings hotel institute
  pictures place progressive protection recipes reliance repair sharp silk smart star tel tienda
  cc cx cy dj gl gs mx tz tr tt ts py ph pk pt rw sa sb sd se sl sm sr ss sx sy td th tl`);

const RECEIVER = /^(?:self|this|cls|window|document|process|console|props|args|config|settings|os|sys|java)\./;
const SAMPLE_FILE = /(?:^|\.)(?:env|json|ya?ml|toml|ini|conf|config)\.example$/;
const CAMEL_CASE = /[a-z][A-Z]|_|\.[A-Z][a-z]/;
const NETWORK_COMMAND = /\b(?:curl|wget|nc|ncat|netcat|telnet|ping|dig|nslookup|iwr|irm) +(?:-\S+ +)*["']?$/;
const SHELL_SOCKET = /\/dev\/(?:tcp|udp)\/$/;

const MAX_REMEMBERED = 50_000;
const topLevel = new Map<string, boolean>();

export function isTopLevelDomain(label: string): boolean {
  let known = topLevel.get(label);
  if (known === undefined) {
    const lower = label.toLowerCase();
    known = SPECIAL_USE.has(lower) || parse(`a.${lower}`, { extractHostname: false }).isIcann === true;
    if (topLevel.size < MAX_REMEMBERED) topLevel.set(label, known);
  }
  return known;
}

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
  if (ending.length === 3 && ['com', 'net', 'org'].includes(ending)) return true;
  if (CAMEL_CASE.test(name) || /(?<!\*)\.$/.test(before)) return false;
  // A hyphen cannot be part of an identifier.
  return !PROPERTY_ENDINGS.has(ending) || (!inPath && (host.includes('-') || /^:\d{2,5}\b/.test(after)));
}
