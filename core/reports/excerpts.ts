import type { Finding, FindingStep } from '../findings/finding.js';
import type { Scan } from '../findings/scan.js';
import type { Skill } from '../skill/skill.js';
import { realPath, withRealPaths } from './component.js';
import { SourceLines } from './source-lines.js';
import { groupBy } from './text/wording.js';

export const MOST_RULES = 40;
export const MOST_PLACES = 5;
export const MOST_STEPS = 8;
const CONTEXT_LINES = 2;
const WIDEST_MATCHED = 400;
const WIDEST_CONTEXT = 160;
const LEAD = 80;
/** So much of the evidence is looked for when the whole is not on the line. */
const OPENING = 24;
const HALF_ESCAPE = /\\(?:u(?:\{[\da-f]*|[\da-f]{0,3}))?$/;
/** Where a long line is cut when its evidence is the decoded text: at an escape, or a run that could be a blob. */
const CONCEALED = /\\u\{?[\da-f]{4}|[\w+/=%\\]{40}/;

export interface ExcerptLine {
  /** Null for text that was found in an image, a document or a program. */
  readonly number: number | null;
  /** Whether this is the line in question, and not context. */
  readonly hit: boolean;
  readonly text: readonly [before: string, match: string, after: string];
}

export type Excerpt = readonly ExcerptLine[];

/** By `keyOf`. It holds nothing of the skill's files but the lines that are shown. */
export type Excerpts = ReadonlyMap<string, Excerpt>;

export function keyOf(place: Finding | FindingStep): string {
  return 'rule_id' in place ? `${place.rule_id} ${place.line_start} ${place.file}` : ` ${place.line} ${place.file}`;
}

export const byRule = <Item extends Finding>(findings: readonly Item[]) => [
  ...groupBy(findings, ({ rule_id }) => rule_id).values(),
];

/** A copy, since a slice would keep the whole file in memory, and with no half of a surrogate pair. */
const detached = (text: string) => Buffer.from(text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')).toString();

function cut(line: string, sought: string, widest: number, anchor = 0): ExcerptLine['text'] {
  const found = sought ? line.indexOf(sought) : -1;
  const [start, end] = found === -1 ? [anchor, anchor] : [found, found + sought.length];
  const from = Math.max(0, Math.min(start - LEAD, line.length - widest));
  const to = Math.max(end, from + widest);
  return [
    (from > 0 ? '…' : '') + detached(line.slice(from, start)),
    detached(line.slice(start, end)),
    to < line.length ? `${detached(line.slice(end, to)).replace(HALF_ESCAPE, '')}…` : detached(line.slice(end)),
  ];
}

function excerptAt(source: SourceLines, line: number, evidence: readonly string[], context: number): Excerpt {
  // Evidence may run over several lines, and may have been cut short.
  const starts = evidence.map((text) => (text.split('\\n')[0] ?? '').replace(/…$/, '').trim());
  const opening = starts[0]?.slice(0, OPENING) ?? '';
  const index = source.indexOf(line, starts[0] ?? '') ?? source.indexOf(line, opening);
  if (index === undefined) return [];
  return Array.from({ length: 2 * context + 1 }, (_, row) => index - context + row).flatMap((at) => {
    const shown = source.at(at);
    if (shown === undefined) return [];
    const number = source.numberOf(at);
    if (at !== index) return { number, hit: false, text: cut(shown, '', WIDEST_CONTEXT) };
    const sought = [...evidence, ...starts].find((text) => text && shown.includes(text)) ?? '';
    const anchors = [opening ? shown.indexOf(opening) : -1, shown.search(CONCEALED), shown.search(/\S/)];
    const anchor = anchors.find((offset) => offset !== -1);
    return { number, hit: true, text: cut(shown, sought, WIDEST_MATCHED, anchor) };
  });
}

/** The source of as many findings as a page shows in full, from each list. */
export function takeExcerpts(skill: Skill, ...lists: readonly (readonly Finding[])[]): Excerpts {
  const shown = lists.flatMap((findings) =>
    byRule(findings)
      .slice(0, MOST_RULES)
      .flatMap((group) => group.slice(0, MOST_PLACES)),
  );
  const places = shown.flatMap((finding) => [finding, ...(finding.metadata.steps ?? []).slice(0, MOST_STEPS)]);
  const excerpts = new Map<string, Excerpt>();
  for (const [path, inFile] of groupBy(places, ({ file }) => file)) {
    const file = skill.files.find((one) => one.path === path);
    if (!file) continue;
    const source = new SourceLines(file);
    for (const place of inFile) {
      const excerpt =
        'rule_id' in place
          ? excerptAt(source, place.line_start, place.evidence, CONTEXT_LINES)
          : excerptAt(source, place.line, [], 0);
      if (excerpt.length > 0) excerpts.set(keyOf(place), excerpt);
    }
  }
  return excerpts;
}

/** By the paths that the page shows. */
export function excerptsOfScan(skill: Skill, scan: Scan): Excerpts {
  const { findings, suppressed = [] } = withRealPaths(scan);
  const files = skill.files.map((file) => ({ ...file, path: realPath(scan, file.path) }));
  return takeExcerpts({ ...skill, files }, findings, suppressed);
}
