import type { Span } from '../line-index.js';
import { type XmlToken, xmlTokens } from './xml.js';

const IS = String.raw`\s{0,4}[=:]\s{0,4}["']?`;
const ZERO = String.raw`0(?:\.0\d*)?(?![.\d])`;
const NOT_DRAWN = new RegExp(
  String.raw`(?<![\w-])(?:display${IS}none|visibility${IS}(?:hidden|collapse)|opacity${IS}${ZERO})`,
);
const UNREADABLE = new RegExp(
  [
    `fill${IS}(?:none|transparent)`,
    `fill-opacity${IS}${ZERO}`,
    String.raw`font-size${IS}(?:0?\.\d+|[01])(?:px|pt)?(?![\w.%])`,
    String.raw`(?<![\w-])[xy]${IS}-\d{4}`,
  ].join('|'),
);

function hides({ name, value }: XmlToken): boolean {
  if (name === 'desc' || name === 'metadata' || NOT_DRAWN.test(value)) return true;
  return (name === 'text' || name === 'tspan') && UNREADABLE.test(value);
}

/** What an SVG image holds and does not draw. */
export function undrawnSpans(svg: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  let depth = 0;
  for (const token of xmlTokens(svg)) {
    if (token.kind === 'open' && (depth > 0 || hides(token))) {
      if (depth++ === 0) start = token.start;
    } else if (token.kind === 'close' && depth > 0 && --depth === 0) {
      spans.push({ start, end: token.start });
    }
  }
  return depth > 0 ? [...spans, { start, end: svg.length }] : spans;
}
