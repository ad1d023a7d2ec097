import { SECTIONS, type Settings } from './schema.js';
import type { Setting } from './setting.js';

const MASK = '****';

function maskedSection(declared: Readonly<Record<string, Setting<unknown>>>, values: object): object {
  const mask = (value: unknown): unknown => (Array.isArray(value) ? value.map(mask) : value && MASK);
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, declared[key]?.secret ? mask(value) : value]),
  );
}

/** The settings, fit to show. Nobody can tell which of a plugin's options are secret, so only their names are given. */
export function maskedSettings({ plugins, suppressions, severity_overrides, ...sections }: Settings): object {
  return {
    ...Object.fromEntries(
      Object.entries(sections).map(([name, values]) => [
        name,
        maskedSection(SECTIONS[name as keyof typeof SECTIONS], values),
      ]),
    ),
    ...(suppressions && { suppressions }),
    ...(severity_overrides && { severity_overrides }),
    plugins: plugins.map(({ use, enabled, options }) => ({
      use,
      enabled,
      options: Object.fromEntries(Object.keys(options).map((key) => [key, MASK])),
    })),
  };
}
