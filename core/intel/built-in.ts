import { sha256Of } from '../digest.js';
import type { Indicator } from '../text/indicator.js';
import type { Attributed, Intelligence } from './intelligence.js';
import { lookupKeys } from './keys.js';
import type { Signature } from './model.js';
import { REPORTED_CAMPAIGNS, REPORTED_UNTIL } from './reported-campaigns.js';
import { SEED } from './seed.js';
import { SEED_KEYS } from './seed-keys.js';

function attributed<T extends { readonly campaign_id: string | null }>(record: T): Attributed<T> {
  return { ...record, campaign: SEED.campaigns.find(({ id }) => id === record.campaign_id)?.name ?? null };
}

const PLACES = new Map(SEED_KEYS.map((key, at) => [key, at]));

function seededUnder(keys: readonly string[]): Attributed<Signature>[] {
  return keys.flatMap((key) => {
    const at = PLACES.get(key);
    return at === undefined ? [] : attributed(SEED.signatures[at] as Signature);
  });
}

/** The seed, for scans that have no database. */
export function builtInIntelligence(): Intelligence {
  const id = sha256Of(JSON.stringify(REPORTED_CAMPAIGNS)).slice(0, 12);
  return {
    revision: async () => ({ id, source: 'built-in', updated_at: REPORTED_UNTIL }),
    lookup: async (keys) => seededUnder([...new Set(keys)]),
    patterns: async () => [],
    publishers: async (handles) =>
      SEED.publishers.filter(({ handle }) => handles.some((asked) => asked.toLowerCase() === handle)).map(attributed),
  };
}

/** Another intelligence that can add to the seed, and can neither switch off nor lower any of it. */
export function withBuiltIn(other: Intelligence): Intelligence {
  const seed = builtInIntelligence();
  const joined = <Item>(first: readonly Item[], second: readonly Item[], keyOf: (item: Item) => string) => [
    ...first,
    ...second.filter((item) => !first.some((one) => keyOf(one) === keyOf(item))),
  ];
  return {
    revision: () => other.revision(),
    patterns: () => other.patterns(),
    lookup: async (keys) => joined(await seed.lookup(keys), await other.lookup(keys), ({ id }) => id),
    publishers: async (handles) =>
      joined(await seed.publishers(handles), await other.publishers(handles), ({ handle }) => handle),
  };
}

/** The narrowest seeded indicator that covers this one. It holds whatever a database has switched off. */
export function knownIndicator(
  indicator: Pick<Indicator, 'type' | 'value'>,
): { campaign: string; value: string } | undefined {
  const [signature] = seededUnder(lookupKeys(indicator));
  return signature?.campaign ? { campaign: signature.campaign, value: signature.pattern_value } : undefined;
}
