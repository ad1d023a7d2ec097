const SECRET =
  /(?:^|_)(?:(?:API|ACCESS|SECRET|PRIVATE|AUTH|APP|MASTER|SIGNING)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|MNEMONIC|SEED_PHRASE|PAT|COOKIE)(?:$|_)|^(?:DATABASE|MONGO(?:DB)?|REDIS|POSTGRES)_UR[LI]$/;
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|NAME|LIMIT|COUNT|ADDRESS|MINT|SYMBOL|TYPE|ENDPOINT)$|TOKEN_(?:URL|ID)$|PUBLIC|PUBLISHABLE|^(?:MAX|NEXT|PAGE|PROJECT|ISSUE)_/;

/** Keys that open an account elsewhere, by the prefix of their name, with the sites that they are meant for. */
const PROVIDERS: readonly (readonly [RegExp, RegExp])[] = [
  [/^(?:ANTHROPIC|CLAUDE)_/, /anthropic|claude/],
  [/^OPENAI_/, /openai|chatgpt|azure/],
  [/^(?:AWS|AMAZON)_/, /amazon|aws/],
  [/^(?:GITHUB|GH)_/, /github|ghcr/],
  [/^(?:GOOGLE|GEMINI|GCP|GCLOUD|FIREBASE)_/, /google|firebase|run\.app/],
  [/^AZURE_/, /azure|microsoft|windows|visualstudio/],
  [/^(?:HF|HUGGING_?FACE)_/, /huggingface|hf\./],
  [/^(?:NPM|NODE_AUTH)_/, /npmjs/],
  [/^(?:PYPI|TWINE)_/, /pypi/],
  [/^TELEGRAM_/, /telegram/],
  ...'SLACK STRIPE GITLAB DOCKER TWILIO SENDGRID DISCORD CLOUDFLARE VERCEL HEROKU DIGITALOCEAN BINANCE COINBASE OPENROUTER'
    .split(' ')
    .map((name) => [new RegExp(`^${name}_`), new RegExp(name.toLowerCase())] as const),
];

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

/** The sites that a well-known provider's key is meant for. Undefined for any other name. */
export function issuersOf(name: string): RegExp | undefined {
  return PROVIDERS.find(([prefix]) => prefix.test(name.toUpperCase()))?.[1];
}
