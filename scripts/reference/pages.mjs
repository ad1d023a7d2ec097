import { commandsPage } from './commands.mjs';
import { rulesPage } from './rules.mjs';
import { settingsPage } from './settings.mjs';

/** The pages of the manual that come from the code, each with the function that gives its text. */
export const REFERENCE_PAGES = {
  'docs/commands.md': commandsPage,
  'docs/rules.md': rulesPage,
  'docs/settings.md': settingsPage,
};
