/** Gives the 1-based line of an offset. The index is built on the first question, as most files get none. */
export function lineIndex(text: string): (offset: number) => number {
  let breaks: number[] | undefined;
  return (offset) => {
    if (!breaks) {
      breaks = [];
      for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) breaks.push(at);
    }
    let low = 0;
    let high = breaks.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/** A line of a file, as a key. */
export const lineKey = (file: string, line: number): string => `${line} ${file}`;

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** In order, with those that overlap or touch made one. */
export function mergedSpans(spans: readonly Span[]): Span[] {
  const apart: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else apart.push({ start, end });
  }
  return apart;
}

/** The line around a span, cut `reach` characters to either side so that a huge line costs no more than a short one. */
export function lineAround(text: string, start: number, end: number, reach: number, reachAfter = reach): Span {
  const from = Math.max(0, start - reach);
  const after = text.slice(end, end + reachAfter);
  const lineEnd = after.indexOf('\n');
  return {
    start: from + text.slice(from, start).lastIndexOf('\n') + 1,
    end: end + (lineEnd === -1 ? after.length : lineEnd),
  };
}
