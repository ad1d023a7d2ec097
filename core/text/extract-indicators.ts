import { findAddresses, type Report } from './find-addresses.js';
import { type IndicatorType, MAX_INDICATORS } from './indicator.js';
import { longRun } from './long-run.js';
import { refang } from './refang.js';

export interface ExtractedIndicator {
  readonly type: IndicatorType;
  /** Refanged and in canonical form. */
  readonly value: string;
  /** Where it begins in the text as given. */
  readonly offset: number;
  readonly defanged: boolean;
}

/** Text is read a window at a time, so that memory does not grow with a file. */
const WINDOW = 1 << 20;
/** More than the longest address, so that none is cut by a window's edge. */
const OVERLAP = 1 << 13;

const HASH_LENGTHS = new Set([32, 40, 64]);
const SHORTEST_HASH = 32;

/**
 * The URLs, hosts, email addresses and hashes in a text, in order, and at most `MAX_INDICATORS` of them.
 * A URL or an email address also gives its host.
 */
export function extractIndicators(text: string): ExtractedIndicator[] {
  const indicators: ExtractedIndicator[] = [];
  for (let start = 0; start < text.length; start += WINDOW) {
    for (const indicator of readWindow(text, start)) {
      if (indicators.push(indicator) === MAX_INDICATORS) return indicators;
    }
  }
  return indicators;
}

function readWindow(text: string, start: number): ExtractedIndicator[] {
  const base = Math.max(0, start - OVERLAP);
  const source = refang(text.slice(base, start + WINDOW + OVERLAP));
  const found: ExtractedIndicator[] = [];
  const report: Report = (type, value, at, defanged) => {
    const offset = base + source.sourceOffset(at);
    if (offset >= start && offset < start + WINDOW) found.push({ type, value, offset, defanged });
  };
  findAddresses(source, report);
  findHashes(source.text, report);
  return found.sort((a, b) => a.offset - b.offset);
}

function findHashes(text: string, report: Report): void {
  const runFrom = (offset: number) => longRun(text, isHexDigit, SHORTEST_HASH, offset);
  for (let run = runFrom(0); run; run = runFrom(run.end)) {
    const { start, end } = run;
    if (!HASH_LENGTHS.has(end - start) || /[a-z]/i.test(text.charAt(start - 1) + text.charAt(end))) continue;
    const digits = text.slice(start, end).toLowerCase();
    if (/[a-f]/.test(digits)) report('hash', digits, start, false);
  }
}

function isHexDigit(code: number): boolean {
  const lower = code | 0x20;
  return (code >= 0x30 && code <= 0x39) || (lower >= 0x61 && lower <= 0x66);
}
