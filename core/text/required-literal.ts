import { regexpp } from '../lazy-libraries.js';

/** What JavaScript would read as something else: quotations, properties, octal and braced codes, and odd classes. */
const ONLY_RE2 = /\\[QpP\d]|\\[xu]\{|\[:|\[\^?\]/;
const FLAGS = /^\(\?[a-zA-Z-]+\)/;
/** An escaped letter, such as `\A`, may mean more to RE2 than the letter. */
const PLAIN = /^[ -~]$|^\\[^\w\s]$/;

function alternativesOf(pattern: string) {
  if (ONLY_RE2.test(pattern)) return [];
  try {
    return new (regexpp().RegExpParser)().parsePattern(pattern.replace(FLAGS, '')).alternatives;
  } catch {
    return [];
  }
}

/**
 * The longest text, in lower case, that every match of an RE2 expression holds; empty if it is not plain to see.
 * re2js has such a filter of its own, but gives it up when a pattern ignores letter case.
 */
export function requiredLiteral(pattern: string): string {
  const [only, other] = alternativesOf(pattern);
  let [longest, run] = ['', ''];
  for (const element of only && !other ? only.elements : []) {
    const isRepeat = element.type === 'Quantifier';
    const { type, raw } = isRepeat && element.min > 0 ? element.element : element;
    run = type === 'Character' && PLAIN.test(raw) ? run + raw.at(-1) : '';
    if (run.length > longest.length) longest = run;
    if (isRepeat) run = '';
  }
  return longest.toLowerCase();
}
