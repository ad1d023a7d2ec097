import type { Verdict } from '../findings/verdict.js';

export type VerdictCounts = Record<Verdict, number>;

export const noVerdicts = (): VerdictCounts => ({ MALICIOUS: 0, SUSPICIOUS: 0, CAUTION: 0, CLEAN: 0 });

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** To two decimals, as every published fraction is. */
export const rounded = (value: number) => Math.round(value * 100) / 100;
