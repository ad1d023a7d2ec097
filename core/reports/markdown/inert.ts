import { printable, shorten } from '../../text/evidence.js';

const LONGEST = 300;
/** CI systems obey `##[…]` and `##vso[…]` anywhere in a line of their log, where a report may be printed. */
const LOG_COMMAND = /#(?=#(?:vso)?\[)/gi;

/**
 * Text as a code span, the one place where GitHub makes no link, mention, reference or emoji of it.
 * Backslash escapes would not do: mentions are found after they are removed.
 */
export function inert(text: string): string {
  const shown = shorten(printable(text), LONGEST).replace(LOG_COMMAND, '\\u0023');
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map(({ length }) => length));
  const ticks = '`'.repeat(longestRun + 1);
  return /^[^` ](?:.*[^` ])?$/.test(shown) ? ticks + shown + ticks : `${ticks} ${shown} ${ticks}`;
}

/** Renderers disagree on a pipe that follows a backslash, so a cell holds no pipe at all. */
export const inertCell = (text: string): string => inert(text.replaceAll('|', '\\u007c'));
