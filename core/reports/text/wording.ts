import type { Severity } from '../../findings/finding.js';
import type { Verdict } from '../../findings/verdict.js';
import { type Span, type Style, styled } from './page.js';

const VERDICT_COLOURS = { MALICIOUS: 'red', SUSPICIOUS: 'magenta', CAUTION: 'yellow', CLEAN: 'green' } as const;

const SEVERITY_STYLES: Record<Severity, Style> = {
  critical: ['bold', 'red'],
  high: 'red',
  medium: 'yellow',
  low: 'cyan',
  info: 'dim',
};

export const verdictLabel = (verdict: Verdict, text: string = verdict): Span =>
  styled(['bold', VERDICT_COLOURS[verdict]], text);

/** Padded, so that what follows it lines up. */
export const severityLabel = (severity: Severity): Span =>
  styled(SEVERITY_STYLES[severity], severity.toUpperCase().padEnd('critical  '.length));

export const nameOfTarget = ({ target }: { readonly target: string }) => (target === '-' ? 'standard input' : target);

export const numeral = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string) => `${numeral(count)} ${noun}${count === 1 ? '' : 's'}`;

/** As much of a hash as `--accept` needs. */
export const idOf = (hash: string) => hash.slice(0, 12);

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** The first few, and how many more there are. */
export function listed(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${numeral(items.length - most)} more` : shown;
}

/** In the order in which each key first occurs. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
