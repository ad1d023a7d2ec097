import type { Span } from './line-index.js';

export type RegionKind = 'frontmatter' | 'heading' | 'prose' | 'item' | 'table' | 'fence';

/** A block of a Markdown text: a paragraph, a list item, a table row, the inside of a fence. */
export interface Region extends Span {
  readonly kind: RegionKind;
  /** What follows a fence's opening marks, such as `bash`, or `!` for one that runs unasked. */
  readonly label: string;
  /** Inside a `>` quotation. */
  readonly quoted: boolean;
  /** The headings that it stands under, below the title. */
  readonly heading: string;
  /** What introduces it: the line before a fence or a list, a table's header row. */
  readonly leadIn: string;
}

/** Past this many, the rest is one region of prose: it is still read, and memory stays bounded. */
const MAX_REGIONS = 100_000;
const CAPTION_LENGTH = 300;

const FRONTMATTER = /^\s{0,20}---[ \t]*\n/;
const FENCE = /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})([^`]*)$/;
const HEADING = /^ {0,3}(#{1,6})(?: |$)/;
const LIST_ITEM = /^[ \t>]*(?:[-*+•]|\d{1,3}[.)])\s/;
const BLANK = /^[\s>]*$/;

function frontmatterEnd(text: string): number {
  const opening = FRONTMATTER.exec(text);
  if (!opening) return 0;
  const closing = /^---[ \t]*$/gm;
  closing.lastIndex = opening[0].length;
  return closing.test(text) ? closing.lastIndex : 0;
}

/**
 * An agent reads the raw text and not a rendering of it, so this goes by lines and drops nothing,
 * where a Markdown parser would discard comments and lose the offsets inside lists and quotations.
 */
export function markdownRegions(text: string): Region[] {
  const regions: Region[] = [];
  const headings: string[] = [];
  let heading = '';
  let leadIn = '';
  let lastLine = '';
  let open: (Omit<Region, 'end'> & { end: number }) | undefined;
  let fenceMarks = '';

  function begin(kind: RegionKind, start: number, end: number, line = '', label = ''): NonNullable<typeof open> {
    const region = { kind, start, end, label, quoted: /^\s*>/.test(line), heading, leadIn };
    regions.push(region);
    return region;
  }

  let start = frontmatterEnd(text);
  if (start > 0) begin('frontmatter', 0, start);
  for (let end = start; start < text.length; start = end + 1) {
    if (regions.length >= MAX_REGIONS) {
      begin('prose', start, text.length);
      break;
    }
    end = text.indexOf('\n', start);
    if (end === -1) end = text.length;
    const line = text.slice(start, Math.min(end, start + CAPTION_LENGTH));
    const mayBeFence = line.includes('```') || line.includes('~~~');
    // A line that is longer than its caption holds more than a fence's marks, and that must be read.
    const fence = mayBeFence && BLANK.test(text.slice(start + line.length, end)) ? FENCE.exec(line) : null;
    const marks = fence?.[1];
    const label = fence?.[2] ?? '';
    if (fenceMarks && open) {
      if (marks?.startsWith(fenceMarks) && label.trim() === '') [open, fenceMarks, lastLine] = [undefined, '', ''];
      else open.end = end;
    } else if (marks) {
      leadIn = lastLine;
      fenceMarks = marks;
      // More than a language's name may follow the marks. A page does not show it, but an agent reads it.
      if (/\S\s+\S/.test(label)) begin('prose', start, end, line);
      open = begin('fence', Math.min(end + 1, text.length), Math.min(end + 1, text.length), line, label.trim());
    } else if (BLANK.test(line) && BLANK.test(text.slice(start, end))) {
      open = undefined;
    } else if (HEADING.test(line)) {
      const level = line.trimStart().search(/[^#]|$/);
      headings.length = level;
      headings[level] = line;
      [open, leadIn, lastLine] = [undefined, '', ''];
      begin('heading', start, end);
      heading = headings.slice(level === 1 ? 1 : 2).join(' ');
    } else {
      if (line.trimStart().startsWith('|')) {
        if (regions.at(-1)?.kind !== 'table') leadIn = `${lastLine} ${line}`;
        begin('table', start, end, line);
        open = undefined;
      } else if (LIST_ITEM.test(line)) {
        if (regions.at(-1)?.kind !== 'item') leadIn = lastLine;
        open = begin('item', start, end, line);
      } else if (open) {
        open.end = end;
      } else {
        leadIn = /:\W{0,3}$/.test(lastLine) ? lastLine : '';
        open = begin('prose', start, end, line);
      }
      lastLine = line;
    }
  }
  return regions;
}

const HIDING_STYLE = [
  String.raw`display: ?none|visibility: ?hidden|opacity: ?0(?![.\d])`,
  String.raw`font-size: ?[01](?:px|pt|em|rem)?\b(?!\.|em|rem)|[^-]color: ?(?:white|#fff(?:fff)?\b|transparent)`,
  String.raw`(?:left|top): ?-\d{4}`,
].join('|');
const HIDER = new RegExp(
  String.raw`<\\?!--|^\[[^\]\n]{1,40}\]: ?(?:#|<>) |<([a-z]{1,10})\s[^<>]{0,200}?(?:${HIDING_STYLE}|(?<![\w"'-])hidden(?=[\s>]))[^<>]{0,200}>`,
  'gim',
);

/**
 * What a rendered page does not show: comments, and elements that are styled away. This is Markdown, where an HTML
 * parser would take a quoted `<script>` or a stray quotation mark to swallow every hiding place after it.
 */
export function hiddenSpans(text: string): Span[] {
  const spans: Span[] = [];
  const finder = new RegExp(HIDER);
  const unclosed = new Set<string>();
  for (let found = finder.exec(text); found && spans.length < MAX_REGIONS; found = finder.exec(text)) {
    const closer = found[1] ? `</${found[1]}` : found[0].startsWith('[') ? '\n' : '-->';
    // Each search that fails reads to the end of the text, so only so many kinds of element get one.
    const hopeless = unclosed.has(closer) || (found[1] !== undefined && unclosed.size > 16);
    let end = hopeless ? -1 : text.indexOf(closer, finder.lastIndex);
    if (end === -1 && closer === '\n') end = text.length;
    if (end === -1) {
      if (!hopeless) unclosed.add(closer);
      continue;
    }
    spans.push({ start: finder.lastIndex, end });
    finder.lastIndex = end;
  }
  return spans;
}
