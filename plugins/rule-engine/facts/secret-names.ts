import { type Vendor, vendorNamed } from '../../../host/contracts/internal.js';

const KEY = '(?:API|ACCESS|SECRET|PRIVATE|AUTH|APP|MASTER|SIGNING)?KEY';
const OTHER_SECRET = 'TOKEN|SECRET|PASSWORD|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|MNEMONIC|SEED_PHRASE|PAT|COOKIE';
const SECRET = new RegExp(`(?:^|_)(?:${KEY}|${OTHER_SECRET})(?:$|_)|^(?:DATABASE|MONGO(?:DB)?|REDIS|POSTGRES)_UR[LI]$`);
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|NAME|LIMIT|COUNT|ADDRESS|MINT|SYMBOL|TYPE|ENDPOINT|RATE|USAGE|BUDGET)$|^PASS_(?!PHRASE|WORD|KEY|CODE)|TOKEN_(?:URL|ID)$|PUBLIC|PUBLISHABLE|^(?:MAX|NEXT|PAGE|PROJECT|ISSUE)_/;

const CREDENTIAL_WORDS = [
  'api|(?:api|private)?key|token|secret|access|auth|private|pass(?:word|wd|phrase)?|client|app',
  'bot|credentials?|mnemonic|seed|phrase|wallet|ssh|jwt|session',
].join('|');
const DATABASE_WORDS = 'database|db|mongo(?:db)?|postgres|mysql|redis|ur[il]';
/** The words of a variable's name that say what kind of secret it is, and not whose. */
const KIND_OF_SECRET = new RegExp(`^(?:${CREDENTIAL_WORDS}|${DATABASE_WORDS})$`);
/** Vendors' names that are also plain words, or tools that have no keys. */
const NO_ISSUER = /^(?:go|dot|aka|bun|brew|cursor|python|helm|mise|scoop|solana|openclaw)$/;

/** These are never presented to a web service at all. */
const NEVER_SENT =
  /PRIVATE_?KEY|MNEMONIC|SEED_PHRASE|^SSH_|^(?:JWT|SESSION)_SECRET|^(?:DATABASE|DB|MONGO(?:DB)?|POSTGRES|MYSQL|REDIS)_|^AWS_SECRET/;

export function isSecretName(name: string): boolean {
  const upper = name.toUpperCase();
  return SECRET.test(upper) && !ABOUT_A_SECRET.test(upper);
}

export function isNeverSent(name: string): boolean {
  return NEVER_SENT.test(name.toUpperCase());
}

/** What is left of a variable's name to say which service it is for. */
export function stemOf(name: string): string[] {
  return name
    .toLowerCase()
    .split('_')
    .filter((part) => !KIND_OF_SECRET.test(part));
}

/** The well-known vendor whose key a variable holds, judging by the start of its name. */
export function issuerOf(name: string): Vendor | undefined {
  const [first = ''] = name
    .toLowerCase()
    .replace(/^hugging_face/, 'hf')
    .replace(/^node_auth/, 'npm')
    .split('_');
  return NO_ISSUER.test(first) ? undefined : vendorNamed(first);
}
