import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));

/** The browser that the tests drive. One that is named is never skipped. */
export const CHROMIUM =
  process.env.SVC_TEST_CHROMIUM || ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath).find(existsSync);
export const HAS_CHROMIUM = CHROMIUM !== undefined;

/** Says what a run leaves out, where it is read: after the results. */
export function setup(project) {
  if (HAS_CHROMIUM || !project.isRootProject()) return undefined;
  return () => console.warn('Skipped the browser tests: put chromium on PATH, or name it in SVC_TEST_CHROMIUM.');
}
