/** A case-insensitive pattern that matches where any of these does. */
export function anyOf(...sources: readonly string[]): RegExp {
  return new RegExp(sources.join('|'), 'i');
}

/** Any of these alternatives as whole words. Unlike `\b` it also suits Chinese, which has no spaces. */
export function word(...alternatives: readonly string[]): string {
  return `(?<![a-z])(?:${alternatives.join('|')})(?![a-z])`;
}

/** These parts in this order. A number between two of them is how many characters may part them. */
export function inOrder(...parts: readonly (string | number)[]): string {
  return parts.map((part) => (typeof part === 'number' ? `.{0,${part}}?` : `(?:${part})`)).join('');
}

const compiled = new Map<string, RegExp>();

/** Case-insensitive. Most patterns are never needed for a given skill, so each is compiled on first use, and once. */
export function pattern(source: string): RegExp {
  const known = compiled.get(source) ?? new RegExp(source, 'i');
  compiled.set(source, known);
  return known;
}
