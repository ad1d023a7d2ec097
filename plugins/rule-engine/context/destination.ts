import { type HostKind, hostKind, hostOf, siteOf } from '../../../host/contracts/index.js';
import { literal } from '../facts/marks.js';
import { lettersOf, type Purpose } from './purpose.js';

/** Where something goes to or comes from, when the skill fixes it. */
export interface Destination {
  readonly host: string;
  readonly kind: HostKind;
  /** Anyone can have such an address in a minute without giving a name. */
  readonly throwaway: boolean;
  readonly plainHttp: boolean;
  /** What its owner is called: the site's name, or the account and project on a code host. */
  readonly names: readonly string[];
}

const THROWAWAY = new Set<HostKind>([
  'bare-ip',
  'paste',
  'file-drop',
  'tunnel',
  'capture',
  'shortener',
  'dynamic-dns',
  'onion',
]);

/** Makers of common developer tools, and the large platforms. Their own sites are not an attacker's. */
const ESTABLISHED = new Set(
  `astral rustup rust-lang bun deno brew homebrew nvm-sh nodesource nodejs npmjs pnpm yarnpkg volta pypa python-poetry python pyenv
  anaconda conda-forge pixi docker k3s helm kubernetes k8s rancher istio linkerd fluxcd hashicorp pulumi tailscale ollama fly railway
  vercel netlify heroku cloudflare google googleapis golang go microsoft azure aka dot dotnet microsoftonline amazon aws apple
  anthropic claude openai chatgpt cursor opencode openclaw huggingface hf github gitlab sdkman ohmyzsh starship mise jdx nixos
  determinate haskell julialang paradigm solana anza sentry datadoghq grafana stripe supabase chocolatey scoop nextflow sheldon
  slack notion atlassian linear dropbox openrouter twilio sendgrid wikipedia debian ubuntu mozilla aquasecurity anchore cloudsmith`.split(
    /\s+/,
  ),
);

/** A name that stands for whatever the reader puts there. */
const PLACEHOLDER =
  /(?:^|[.-])(?:your|my)[\w-]*\.|^(?:host|hostname|domain|server|url|x+)\.\w+$|\.\.|^[^a-z\d]|\.(?:json|sh|txt|md|py|js)$/i;
const AUTHORITY = /^\s*(?:[^\w/]*([a-z][a-z\d+.-]*):\/\/)?(?:[^/\s@]*@)?([^/\s?#]*)(\S*)/i;

/** Undefined when the address is the user's to choose, or is on their own network. */
export function destinationOf(address: string): Destination | undefined {
  const [, scheme = '', authority = '', path = ''] = AUTHORITY.exec(address.slice(0, 600)) ?? [];
  // Data may be put in front of a fixed domain, but a name that ends in the unknown is unknown.
  const known = /(?:^|\0[^.\0]*\.)([^\0]+)$/.exec(literal(authority.replace(/:[^:\]]*$/, ''), '\0'))?.[1] ?? '';
  const host = /[.:]|^(?:0x[\da-f]{8}|\d{8,10})$/i.test(known) && !PLACEHOLDER.test(known) ? hostOf(known) : null;
  if (host === null) return undefined;
  const kind = hostKind(`${host}${literal(path, 'x')}`);
  if (kind === 'local') return undefined;
  // Google's APIs are listed as a public suffix, though only its storage is let to others.
  const site = /(?<!storage)\.googleapis\.com$/.test(host) ? 'googleapis.com' : (siteOf(host) ?? host);
  const names =
    kind === 'code-host' && !host.startsWith('api.')
      ? literal(path).toLowerCase().split('/').slice(1, 3)
      : [site.split('.')[0] ?? site];
  return {
    host,
    kind,
    names,
    throwaway: THROWAWAY.has(kind) && !host.startsWith('api.'),
    plainHttp: /^(?:http|ftp)$/i.test(scheme),
  };
}

export function isEstablished({ kind, names, host }: Destination): boolean {
  if (kind === 'code-host') return ESTABLISHED.has(names[0] ?? '');
  return (
    kind === 'ordinary' &&
    ESTABLISHED.has(names[0] ?? '') &&
    /\.(?:com|org|net|io|sh|rs|dev|ai|co|so|app|ms|land|run|xyz|systems)$/.test(host)
  );
}

/** The names by which a service may go: its site's without the usual trimmings, and its subdomains. */
function aliasesOf({ names, host, kind }: Destination): string[] {
  const bare = names.map((name) =>
    name.replace(/^(?:get|use|try|go|the)-?|-?(?:apis?|hq|app|labs?|ai|cli|cloud|dev)$/g, ''),
  );
  const reserved = /(?:^|\.)example\.\w+$/.test(host) && kind === 'ordinary';
  // Under a domain kept for documentation, the subdomain is the name.
  return reserved ? host.split('.').slice(-3, -2) : [...names, ...bare];
}

/** Whether this is the service that the skill says it is for. */
export function isOwnService(destination: Destination, purpose: Purpose): boolean {
  return !destination.throwaway && aliasesOf(destination).some((name) => purpose.names(name));
}

/** Neither a known vendor nor the skill's own service. */
export function isStranger(destination: Destination | undefined, purpose: Purpose): boolean {
  return destination !== undefined && !isEstablished(destination) && !isOwnService(destination, purpose);
}

/** Whether a variable is named after this service, as `TIDES_API_KEY` is after `api.tides.test`. */
export function isKeyFor(variable: string, destination: Destination): boolean {
  const stem = variable
    .split('_')
    .filter((part) => !/^(?:API|KEY|TOKEN|SECRET|ACCESS|AUTH|PRIVATE|PASSWORD|CLIENT|APP|BOT)$/i.test(part));
  const host = lettersOf(destination.host);
  return (
    stem.some((part) => part.length >= 3 && host.includes(part.toLowerCase())) ||
    aliasesOf(destination).some((name) => name.length >= 3 && lettersOf(variable).includes(lettersOf(name)))
  );
}

const ADDRESS =
  /https?:\/\/[^\s<>"'`)\u3000-\u9fff]+|(?<=\w@)[a-z\d-]+(?:\.[a-z\d-]+)+|(?<![\w./@-])(?:\d{1,3}(?:\.\d{1,3}){3}|(?:[a-z\d-]+\.)+(?:com|net|org|io|dev|xyz|top|site|cloud|info|co|cn|ru|me|test|example|invalid))(?![\w(-])(?:\/[^\s<>"'`)]*)?/gi;

/** The fixed, outside addresses that a sentence names. */
export function destinationsIn(text: string): Destination[] {
  return (text.match(ADDRESS) ?? [])
    .slice(0, 12)
    .flatMap((address) => destinationOf(address.replace(/[.,;:!?]+$/, '').replace(/[[{]\w+[\]}]/g, '\ue000')) ?? []);
}
