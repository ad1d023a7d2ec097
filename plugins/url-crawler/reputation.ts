import { domainToUnicode } from 'node:url';
import { type HostKind, hostKind, hostOf, normalize, siteOf } from '../../host/contracts/index.js';

export interface Reputation {
  /** Such as `a paste site`. */
  readonly what: string;
  readonly lookAlike?: boolean;
}

const DOUBTFUL: Partial<Record<HostKind, string>> = {
  'bare-ip': 'a bare IP address',
  paste: 'a paste site',
  'file-drop': 'an anonymous file drop',
  tunnel: 'a tunnel to a private machine',
  capture: 'a request catcher',
  shortener: 'a link shortener',
  'dynamic-dns': 'a dynamic DNS name',
  onion: 'an onion service',
};

const KNOWN_SITES = `github.com githubusercontent.com gitlab.com bitbucket.org npmjs.com pypi.org python.org nodejs.org
  docker.com google.com googleapis.com microsoft.com amazonaws.com cloudflare.com anthropic.com claude.ai openai.com
  huggingface.co clawhub.ai openclaw.ai discord.com telegram.org dropbox.com paypal.com coinbase.com binance.com
  metamask.io`.split(/\s+/);
/** Shorter names are one slip away from honest ones, as `openapi` is from `openai`. */
const LENGTH_EARNING_A_SLIP = 9;

const nameOf = (site: string) => site.split('.', 1)[0] ?? '';

/** What a hurried reader sees. */
function shapeOf(name: string): string {
  return normalize(domainToUnicode(name).normalize('NFD'))
    .replaceAll('rn', 'm')
    .replaceAll('vv', 'w')
    .replaceAll('0', 'o')
    .replace(/[1i]/g, 'l');
}

/** One letter added, dropped or changed, or two swapped. Only a swap or a doubled letter counts in a short name. */
function isSlip(name: string, known: string): boolean {
  let same = 0;
  while (same < name.length && name[same] === known[same]) same++;
  const [a, b] = [name.slice(same), known.slice(same)];
  if (a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2)) return true;
  if (a.slice(1) === b && a[0] === name[same - 1]) return true;
  return known.length >= LENGTH_EARNING_A_SLIP && (a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1));
}

function imitated(url: string): string | undefined {
  const [host, site] = [hostOf(url), siteOf(url)];
  if (!host || !site || KNOWN_SITES.includes(site)) return undefined;
  const name = nameOf(site);
  const shape = shapeOf(name);
  return KNOWN_SITES.find((known) => {
    const real = nameOf(known);
    if (name === real) return false;
    const inFront = host.startsWith(`${known}.`) && !site.includes(known) && !known.endsWith(`.${name}`);
    return inFront || shape === shapeOf(real) || isSlip(name, real);
  });
}

/** What speaks against a host, from its name alone. */
export function reputationOf(url: string): Reputation | undefined {
  const kind = hostKind(url);
  const known = kind === 'ordinary' ? imitated(url) : undefined;
  if (known) return { what: `a look-alike of ${known}`, lookAlike: true };
  const what = DOUBTFUL[kind];
  return what ? { what } : undefined;
}
