import { evaluate } from '../evaluate.mjs';
import { code, page, table } from './markdown.mjs';

function allowed({ minimum, maximum, enum: choices, items }) {
  if (maximum !== undefined) return `${minimum} to ${maximum}`;
  if (minimum > 1) return `${minimum} or more`;
  return (choices ?? items?.enum)?.map(code).join(', ');
}

function settingRow(key, setting) {
  const value = String(setting.default);
  const notes = [setting.type === 'array' && 'list', allowed(setting), setting.secret && 'secret'].filter(Boolean);
  const meaning = notes.length > 0 ? `${setting.description} (${notes.join('; ')})` : setting.description;
  return [code(key), code(setting.env), value && code(value), meaning];
}

export async function settingsPage() {
  const { ALL_SECTIONS, SETTINGS_SCHEMA } = await evaluate('config/sections.ts');
  const rows = Object.entries(ALL_SECTIONS).flatMap(([name, settings]) =>
    Object.entries(settings).map(([key, setting]) => settingRow(`${name}.${key}`, setting)),
  );
  return page('Settings', 'config/sections.ts', [
    '[Configuration](configuration.md) says where settings come from and how values are written. A setting with no default is empty.',
    table(
      ['Key', 'Variable', 'Default', 'Meaning'],
      [...rows, settingRow('plugins', SETTINGS_SCHEMA.properties.plugins)],
    ),
  ]);
}
