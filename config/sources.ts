import { SEVERITIES } from '../core/findings/finding.js';
import { InputError } from '../core/input-error.js';
import { describeFault } from '../core/schema/fault.js';
import type { Environment } from './environment.js';
import { policyFault, withDayAsText } from './policy-fault.js';
import { type PartialSettings, PLUGINS, SECTIONS } from './schema.js';
import type { Setting } from './setting.js';
import { isPartialSettings } from './settings.validator.js';
import { badWebhookKey } from './webhook.js';

type Mapping = Readonly<Record<string, unknown>>;

const SETTINGS: Readonly<Record<string, Readonly<Record<string, Setting<unknown>>>>> = SECTIONS;
const TRUE = /^(?:1|true|yes|on)$/i;
const FALSE = /^(?:0|false|no|off)$/i;
const DECIMAL = /^-?(?:\d+\.?\d*|\.\d+)$/;

function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function mapValues<Value>(
  mapping: Readonly<Record<string, Value>>,
  change: (value: Value, key: string) => unknown,
): Mapping {
  const entries = Object.entries(mapping).map(([key, value]) => [key, change(value, key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

/** A choice may be written in any letter case. */
function canonical(value: unknown, setting: Pick<Setting<unknown>, 'enum' | 'items'> | undefined): unknown {
  const choices = setting?.enum ?? setting?.items?.enum ?? [];
  const spelled = (word: unknown) =>
    choices.find((choice) => typeof word === 'string' && choice.toLowerCase() === word.toLowerCase()) ?? word;
  return Array.isArray(value) ? value.map(spelled) : spelled(value);
}

function tidiedSection(section: unknown, name: string): unknown {
  if (name === 'suppressions' && Array.isArray(section)) return section.map(withDayAsText);
  const settingAt = (key: string) => (name === 'severity_overrides' ? { enum: SEVERITIES } : SETTINGS[name]?.[key]);
  return isMapping(section) ? mapValues(section, (value, key) => canonical(value, settingAt(key))) : section;
}

/** Checks what one source sets. A key with no value, such as a section whose lines are commented out, sets nothing. */
export function checkedSettings(written: unknown, origin: string): PartialSettings {
  const tidied = isMapping(written) ? mapValues(written, tidiedSection) : (written ?? {});
  if (!isPartialSettings(tidied)) {
    throw new InputError('invalid', `${origin}: ${describeFault(isPartialSettings.errors, 'the configuration')}`);
  }
  const fault = policyFault(tidied);
  if (fault) throw new InputError('invalid', `${origin}: ${fault}`);
  const badKey = badWebhookKey(tidied);
  if (badKey) throw new InputError('invalid', `${origin}: ${badKey} must be an HTTP or HTTPS address`);
  return tidied;
}

/** Text that does not convert stays text, for the schema to refuse by name. */
function parseVariable(text: string, { type }: Setting<unknown>): unknown {
  if (type === 'string') return text;
  if (type === 'array') return text.split(',').flatMap((item) => item.trim() || []);
  if (type === 'boolean') return TRUE.test(text) || (FALSE.test(text) ? false : text);
  return DECIMAL.test(text) ? Number(text) : text;
}

/** One source for each variable that is set, so that an error names it. */
export function settingsFromEnvironment(env: Environment): PartialSettings[] {
  const read = (setting: Setting<unknown>, place: (value: unknown) => Mapping) => {
    const text = env[setting.env]?.trim();
    return text ? [checkedSettings(place(parseVariable(text, setting)), setting.env)] : [];
  };
  return [
    ...Object.entries(SETTINGS).flatMap(([name, section]) =>
      Object.entries(section).flatMap(([key, setting]) => read(setting, (value) => ({ [name]: { [key]: value } }))),
    ),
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
  return mapValues(SETTINGS, (section) => mapValues(section, (setting) => setting.default));
}
