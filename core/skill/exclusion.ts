import { targetError } from './member.js';
import type { Exclusion } from './tree/folder.js';

/** Gives the exclusion for a search whose paths the user would write after `prefix`. */
export type Excluder = (prefix: string) => Exclusion;

const withoutDot = (path: string) => path.replace(/^(?:\.\/)+/, '');

/** A glob matches at any depth below the target, or the whole path as the user would write it. */
export async function excluderOf(globs: readonly string[]): Promise<Excluder> {
  if (globs.length === 0) return () => () => false;
  const patterns = globs.map((glob) => withoutDot(glob).replace(/\/+$/, ''));
  if (patterns.includes('')) throw targetError('invalid', '--exclude', 'a pattern is empty');
  const { default: picomatch } = await import('picomatch');
  const options = { dot: true, nonegate: true };
  const asWritten = picomatch(patterns, options);
  const anywhere = picomatch(
    patterns.map((pattern) => `**/${pattern}`),
    options,
  );
  return (prefix) => (path) => anywhere(path) || asWritten(withoutDot(prefix + path));
}
