import { isFields } from '../core/fields.js';
import { InputError } from '../core/input-error.js';
import { checkedPolicy } from '../core/policy/check.js';
import { asMeant } from '../core/schema/as-meant.js';
import { describeFault } from '../core/schema/fault.js';
import type { Setting } from '../core/schema/setting.js';
import { safeText } from '../core/text/evidence.js';
import { SAVE_AS_UTF8, undecodedField } from '../core/text/undecoded.js';
import type { Environment } from './environment.js';
import { faultInFeeds } from './feeds.js';
import { type PartialSettings, PLUGINS } from './schema.js';
import { ALL_SECTIONS, ALL_SETTINGS, SETTINGS_SCHEMA } from './sections.js';
import { isPartialSettings } from './settings.validator.js';
import { faultInSuppressions, withDayAsText } from './suppression-fault.js';

type Mapping = Readonly<Record<string, unknown>>;

function mapValues<Value>(
  mapping: Readonly<Record<string, Value>>,
  change: (value: Value, key: string) => unknown,
): Mapping {
  const entries = Object.entries(mapping).map(([key, value]) => [key, change(value, key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

function tidiedSection(section: unknown, name: string): unknown {
  if (name === 'suppressions' && Array.isArray(section)) return section.map(withDayAsText);
  // `osv:` with nothing after it asks for that preset as it is.
  if (name === 'feeds' && isFields(section)) return mapValues(section, (feed) => tidiedSection(feed ?? {}, ''));
  return isFields(section) ? mapValues(section, (value) => value) : section;
}

/** The key of an address that nothing could be sent to. */
function badAddressKey(given: Mapping): string | undefined {
  const isBad = (address: string) => !/^https?:\/\/\S+$/i.test(address.trim()) || !URL.canParse(address);
  for (const { section, key } of ALL_SETTINGS.filter(({ setting }) => setting.http)) {
    const value: string | string[] = Object(given[section])[key] || [];
    const index = [value].flat().findIndex(isBad);
    if (index !== -1) return `${section}.${key}${Array.isArray(value) ? `[${index}]` : ''}`;
  }
  return undefined;
}

/** Checks what one source sets. A key with no value, such as a section whose lines are commented out, sets nothing. */
export function checkedSettings(written: unknown, origin: string): PartialSettings {
  const undecoded = undecodedField(written);
  if (undecoded !== undefined) {
    throw new InputError('invalid', `${origin}: ${safeText(undecoded) || 'the configuration'} ${SAVE_AS_UTF8}`);
  }
  const tidy = (section: unknown, name: string) =>
    name === 'policy' ? section && checkedPolicy(section, origin) : tidiedSection(section, name);
  const tidied = asMeant(isFields(written) ? mapValues(written, tidy) : (written ?? {}), SETTINGS_SCHEMA);
  if (!isPartialSettings(tidied)) {
    throw new InputError('invalid', `${origin}: ${describeFault(isPartialSettings.errors, 'the configuration')}`);
  }
  const fault = faultInSuppressions(tidied) ?? faultInFeeds(tidied.feeds);
  if (fault) throw new InputError('invalid', `${origin}: ${fault}`);
  const badKey = badAddressKey(tidied);
  if (badKey) throw new InputError('invalid', `${origin}: ${badKey} must be an HTTP or HTTPS address`);
  return tidied;
}

const parseVariable = (text: string, { type }: Setting<unknown>): unknown =>
  type === 'array' ? text.split(',').flatMap((item) => item.trim() || []) : text;

/** One source for each variable that is set, so that an error names it. */
export function settingsFromEnvironment(env: Environment): PartialSettings[] {
  const read = (setting: Setting<unknown>, place: (value: unknown) => Mapping) => {
    const text = env[setting.env]?.trim();
    return text ? [checkedSettings(place(parseVariable(text, setting)), setting.env)] : [];
  };
  return [
    ...ALL_SETTINGS.flatMap(({ section, key, setting }) => read(setting, (value) => ({ [section]: { [key]: value } }))),
    ...read(PLUGINS, (plugins) => ({ plugins })),
  ];
}

/** The variables that other programs read too. They are checked only when used, as they may be meant for one of those. */
export function proxyFromEnvironment(env: Environment = process.env): PartialSettings {
  const read = (name: string) => (env[name] || env[name.toUpperCase()] || '').trim();
  const bypass = read('no_proxy').match(/[^\s,]+/g) ?? [];
  return { proxy: { http: read('http_proxy'), https: read('https_proxy'), bypass } };
}

export function defaultSettings(): PartialSettings {
  return mapValues(ALL_SECTIONS, (section) => mapValues(section, (setting) => setting.default));
}
