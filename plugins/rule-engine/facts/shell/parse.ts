import { parse } from 'unbash';
import { TooIntricate } from '../trace.js';

const BRACKET = /[$<>]\(|\$\{|[)}]/g;
const MAX_NESTING = 32;
/** Below this length the rereading costs little however deep it goes. */
const ALWAYS_PARSED = 2000;

function isNestedTooDeep(code: string): boolean {
  let depth = 0;
  for (const [bracket] of code.matchAll(BRACKET)) {
    depth = Math.max(0, depth + (bracket.length === 2 ? 1 : -1));
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

/** The parser reads a substitution again at each level of nesting, so a file of nothing but `$(` would take minutes. */
export function parseShell(code: string): ReturnType<typeof parse> {
  if (code.length > ALWAYS_PARSED && isNestedTooDeep(code)) throw new TooIntricate();
  return parse(code);
}
