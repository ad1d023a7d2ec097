import type { Indicator } from '../text/indicator.js';
import type { Attributed, Intelligence } from './intelligence.js';
import { lookupKeys, signatureKey } from './keys.js';
import type { Signature } from './model.js';

export interface FileHash {
  readonly file: string;
  /** MD5, SHA-1 or SHA-256, in hexadecimal. */
  readonly hash: string;
}

export interface IndicatorMatch {
  readonly signature: Attributed<Signature>;
  readonly indicator: Indicator;
  /** The file itself has this hash, as opposed to naming it. */
  readonly wholeFile: boolean;
}

/**
 * Every pair of a signature and an indicator or file that it covers, by one lookup.
 * It needs no text, so a stored scan can be matched again against newer intelligence.
 */
export async function matchIndicators(
  indicators: readonly Indicator[],
  fileHashes: readonly FileHash[],
  lookup: Intelligence['lookup'],
): Promise<IndicatorMatch[]> {
  const places = new Map<string, Omit<IndicatorMatch, 'signature'>[]>();
  for (const indicator of indicators) {
    append(places, `${indicator.type}:${indicator.value}`, { indicator, wholeFile: false });
  }
  for (const { file, hash } of fileHashes) {
    append(places, `hash:${hash}`, { indicator: { type: 'hash', value: hash, file, line: 1 }, wholeFile: true });
  }

  const covered = new Map<string, Omit<IndicatorMatch, 'signature'>[][]>();
  for (const same of places.values()) {
    for (const key of same[0] ? lookupKeys(same[0].indicator) : []) append(covered, key, same);
  }
  const signatures = await lookup([...covered.keys()]);
  return signatures.flatMap((signature) =>
    (covered.get(signatureKey(signature) ?? '') ?? []).flat().map((place) => ({ signature, ...place })),
  );
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
