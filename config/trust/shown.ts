import { safeText } from '../../core/text/evidence.js';
import { MASK } from '../../core/text/secrets/values.js';
import { maskedFeeds } from '../feeds.js';
import type { PartialSettings } from '../schema.js';
import { ALL_SECTIONS } from '../sections.js';

/** Where a secret goes is what the reader must judge, so an address keeps its host. */
function masked(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(masked);
  if (typeof value !== 'string') return typeof value === 'object' ? MASK : value;
  const address = URL.canParse(value) ? new URL(value) : undefined;
  return address?.host ? `${address.protocol}//${address.host}` : MASK;
}

const line = (key: string, value: unknown) =>
  safeText(`${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`, 1000);

/** A line for each thing that a configuration sets. Nobody can tell which of a plugin's options are secret. */
export function shownSettings({ plugins = [], suppressions = [], feeds = {}, ...sections }: PartialSettings): string[] {
  return [
    ...plugins.flatMap((entry) => {
      const { use, enabled = true, options = {} } = typeof entry === 'string' ? { use: entry } : entry;
      return [
        line(enabled ? 'runs the plugin' : 'switches off the plugin', use),
        ...Object.entries(options).map(([key, value]) => `  ${line(key, masked(value))}`),
      ];
    }),
    ...Object.entries(sections).flatMap(([name, values]) =>
      Object.entries(values).map(([key, value]) =>
        line(`${name}.${key}`, ALL_SECTIONS[name]?.[key]?.secret ? masked(value) : value),
      ),
    ),
    ...Object.entries(maskedFeeds(feeds)).map(([name, feed]) => line(`feeds.${name}`, feed)),
    ...suppressions.map((suppression) => line('accepts', suppression)),
  ];
}
