import { MASK } from '../core/text/secrets/values.js';
import { maskedFeeds } from './feeds.js';
import type { Settings } from './schema.js';
import { ALL_SECTIONS } from './sections.js';

function maskedSection(name: string, values: object): object {
  const mask = (value: unknown): unknown => (Array.isArray(value) ? value.map(mask) : value && MASK);
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, ALL_SECTIONS[name]?.[key]?.secret ? mask(value) : value]),
  );
}

/** The settings, fit to show. Nobody can tell which of a plugin's options are secret, so only their names are given. */
export function maskedSettings(settings: Settings): object {
  const {
    plugins,
    suppressions,
    severity_overrides,
    policies,
    feeds,
    system: _system,
    resultCache: _cache,
    ...sections
  } = settings;
  return {
    ...Object.fromEntries(Object.entries(sections).map(([name, values]) => [name, maskedSection(name, values)])),
    ...(suppressions && { suppressions }),
    ...(severity_overrides && { severity_overrides }),
    ...(policies && { policies }),
    ...(feeds && { feeds: maskedFeeds(feeds) }),
    plugins: plugins.map(({ use, enabled, options }) => ({
      use,
      enabled,
      options: Object.fromEntries(Object.keys(options).map((key) => [key, MASK])),
    })),
  };
}
