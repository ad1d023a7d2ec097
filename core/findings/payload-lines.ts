const FENCE = /^[\s>]*(`{3,}|~{3,})/;
const NEXT_BLOCK = /^\s*(?:#{1,6}\s|`{3}|~{3})/;
const COMMENT = /^\s*(?:#(?!!)|\/\/)/;
/** With none of these, a comment is not expanded even inside a here-document or a template. */
const PLAIN_HASH_COMMENT = /^\s*#(?!!)[^$`{\\'"]*$/;
const PLAIN_SLASH_COMMENT = /^\s*\/\/[^$`*\\]*$/;
const READS_ITSELF = /\$\{?0|BASH_SOURCE|__file__|__filename|argv\[0\]/;
const VARIABLE = /\$\{?(?:env:)?(\w+)/g;
const ASSIGNMENT = /\b(\w+)\s*\+?=/g;

const COMMENTS: Readonly<Record<string, RegExp>> = {
  shell: PLAIN_HASH_COMMENT,
  python: PLAIN_HASH_COMMENT,
  javascript: PLAIN_SLASH_COMMENT,
};

/** Without blank lines and comments, which is how lines move when nothing changes. */
export function codeLines(lines: readonly string[], language: string): string[] {
  const comment = lines.some((line) => READS_ITSELF.test(line)) ? undefined : COMMENTS[language];
  return lines.filter((line) => line !== '' && !comment?.test(line));
}

/** The lines between the fences around `at`, counting the opening one as inside. */
function fencedAt(lines: readonly string[], at: number): readonly string[] | undefined {
  let open: { readonly start: number; readonly mark: string } | undefined;
  for (const [index, line] of lines.entries()) {
    if (!open && index > at) return undefined;
    const mark = FENCE.exec(line)?.[1];
    if (mark === undefined) continue;
    if (!open) open = { start: index, mark };
    else if (mark.startsWith(open.mark) && line.endsWith(mark)) {
      if (index >= at) return lines.slice(open.start + 1, index);
      open = undefined;
    }
  }
  return open && lines.slice(open.start + 1);
}

function runFrom(lines: readonly string[], at: number, goesOn: (line: string) => boolean): readonly string[] {
  const end = lines.findIndex((line, index) => index > at && !goesOn(line));
  return lines.slice(at, end < 0 ? undefined : end);
}

/** To the end of the paragraph, or of the HTML comment that it opens, with the block that a colon announces. */
function paragraphFrom(lines: readonly string[], at: number): readonly string[] {
  const inParagraph = (line: string) => line !== '' && !NEXT_BLOCK.test(line);
  const paragraph = runFrom(lines, at, inParagraph);
  const above = lines.slice(0, at + paragraph.length).join('\n');
  if (above.lastIndexOf('<!--') > above.lastIndexOf('-->')) {
    const end = lines.findIndex((line, index) => index >= at + paragraph.length && line.includes('-->'));
    return lines.slice(at, end < 0 ? undefined : end + 1);
  }
  const next = lines.findIndex((line, index) => index >= at + paragraph.length && line !== '');
  if (next < 0 || !/[:：][*_]*$/.test(paragraph.at(-1) ?? '')) return paragraph;
  return [...paragraph, ...(fencedAt(lines, next) ?? runFrom(lines, next, inParagraph))];
}

/** The lines anywhere in the file that set a variable which the passage uses, directly or through another. */
function assignmentsFor(passage: readonly string[], lines: readonly string[]): string[] {
  const namesIn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name = '']) => name);
  const used = new Set(namesIn(passage.join('\n'), VARIABLE));
  if (used.size === 0) return [];
  const setters = new Map<string, Set<string>>();
  for (const line of lines.filter((one) => one.includes('='))) {
    for (const name of namesIn(line, ASSIGNMENT)) setters.set(name, (setters.get(name) ?? new Set()).add(line));
  }
  const found = new Set<string>();
  for (const name of used) {
    for (const line of setters.get(name) ?? []) {
      if (!found.has(line)) for (const other of namesIn(line, VARIABLE)) used.add(other);
      found.add(line);
    }
  }
  return lines.filter((line) => found.has(line));
}

/** What has to be read with a line to know what it asks for. In code that is the line, or the rest of its comment. */
export function passageAt(lines: readonly string[], line: number, prose: boolean): readonly string[] {
  const at = line - 1;
  const own = lines[at] ?? '';
  if (!prose) return COMMENT.test(own) ? runFrom(lines, at, (next) => COMMENT.test(next)) : [own];
  const passage = fencedAt(lines, at) ?? paragraphFrom(lines, at);
  return [...passage, ...assignmentsFor(passage, lines)].filter((text) => text !== '');
}
