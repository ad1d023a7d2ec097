import type { Capabilities } from '../../findings/scan.js';
import type { Page } from './page.js';
import { listed } from './wording.js';

const LABELS = [
  ['autoruns', 'Runs unasked'],
  ['secrets', 'Reads secrets'],
  ['hosts', 'Contacts'],
  ['programs', 'Runs'],
  ['writes', 'Writes to'],
] as const;

const MOST_LISTED = 12;

/** With `known`, only what goes beyond it. */
export function writeCapabilities(page: Page, heading: string, capabilities: Capabilities, known?: Capabilities): void {
  const fields = LABELS.map(([kind, label]) => {
    const familiar = new Set(known?.[kind]);
    const items = capabilities[kind].filter((item) => !familiar.has(item));
    return [label, listed(items, MOST_LISTED)] as const;
  });
  if (fields.some(([, items]) => items !== '')) page.heading(heading).fields('  ', fields);
}
