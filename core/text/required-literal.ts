const CLASS = String.raw`\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]`;
const LONG_ESCAPE = String.raw`\\[pPxu]\{[^}]*\}|\\[pPc].|\\x..|\\u....|\\\d+`;
const REPEAT = String.raw`\{\d*,?\d*\}`;
const PART = new RegExp(String.raw`${CLASS}|${LONG_ESCAPE}|${REPEAT}|\\.|.`, 'gs');

const PLAIN = /^[\w !"#%&',/:;<=>@`~-]$|^\\[^\w\s]$/;
const MAY_OMIT_PREVIOUS = /^[*?{]/;

/**
 * The longest text, in lower case, that every match of a regular expression holds; empty if it is not plain to see.
 * re2js has such a filter of its own, but gives it up when a pattern ignores letter case.
 */
export function requiredLiteral(pattern: string): string {
  if (pattern.includes('\\Q')) return '';
  const parts = pattern.match(PART) ?? [];
  let longest = '';
  let run = '';
  let depth = 0;
  for (const [index, part] of parts.entries()) {
    if (part === '(') depth++;
    else if (part === ')') depth--;
    else if (part === '|' && depth === 0) return '';
    const required = depth === 0 && PLAIN.test(part) && !MAY_OMIT_PREVIOUS.test(parts[index + 1] ?? '');
    run = required ? run + part.at(-1) : '';
    if (run.length > longest.length) longest = run;
  }
  return longest.toLowerCase();
}
