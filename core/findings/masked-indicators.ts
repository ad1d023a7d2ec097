import { sha256Of } from '../digest.js';
import { lookupKeys } from '../intel/keys.js';
import { remembered } from '../remembered.js';
import type { LocatedIndicator, SkillDocument } from '../text/document.js';
import { maskSecrets } from '../text/evidence.js';
import type { Indicator } from '../text/indicator.js';
import { isCredentialFile } from '../text/secrets/credential-files.js';
import { findSecrets } from '../text/secrets/find-secrets.js';
import { MASK } from '../text/secrets/values.js';

/** An indicator on its way from the layers, which need it whole, to the store. */
export interface KeptIndicator extends Indicator {
  /** It is a secret that looks like an indicator, as a hexadecimal key looks like a hash. */
  readonly secret?: boolean;
  /** Of the lookup keys that masking took from it. A rescan finds a signature by them. */
  readonly digests?: readonly string[];
}

export const digestOfKey = (key: string) => sha256Of(key).slice(0, 24);

/** What gives a secret away stands this near. */
const CONTEXT = 160;
const identity = ({ line, value, file }: Indicator) => `${line} ${value} ${file}`;

function liesInSecret({ type, value, file, view: { text }, offset }: LocatedIndicator): boolean {
  if (type === 'url' || (type !== 'hash' && text.startsWith('//', offset - 2))) return false;
  const before = text.slice(Math.max(0, offset - CONTEXT), offset).replace(/^[\s\S]*\n/, '');
  const [onward = ''] = text.slice(offset, offset + value.length + CONTEXT).split('\n', 1);
  return findSecrets(before + onward, file).some(({ start, end }) => start <= before.length && before.length < end);
}

/** Only the text round a hash or a mailbox shows that it is a secret, so this is noted while the text is at hand. */
export function withSecretsNoted(
  indicators: readonly Indicator[],
  documents: readonly SkillDocument[],
): readonly KeptIndicator[] {
  const files = new Set(indicators.map(({ file }) => file));
  const located = documents
    .flatMap(({ path, readings }) => (files.has(path) ? readings : []))
    .flatMap((one) => one.indicators);
  const secrets = new Set(located.filter(liesInSecret).map(identity));
  if (secrets.size === 0) return indicators;
  return indicators.map((one) => (secrets.has(identity(one)) ? { ...one, secret: true } : one));
}

/** As the value of a name, which is how a credential file holds an address. */
const maskedAddress = (address: string, file?: string) => maskSecrets(`url=${address}`, file).slice('url='.length);
/** Skills link to the same few pages again and again. */
const maskedLink = remembered(maskedAddress, 4096);

export function maskedIndicator({ secret, ...indicator }: KeptIndicator): KeptIndicator {
  const { type, value, file } = indicator;
  if (!secret && type !== 'url') return indicator;
  const masked = secret ? MASK : isCredentialFile(file) ? maskedAddress(value, file) : maskedLink(value);
  if (masked === value) return indicator;
  const kept = new Set(lookupKeys({ type, value: masked }));
  const lost = lookupKeys(indicator).filter((key) => !kept.has(key));
  return { ...indicator, value: masked, digests: [...(indicator.digests ?? []), ...lost.map(digestOfKey)] };
}
