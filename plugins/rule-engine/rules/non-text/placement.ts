import type { Skill } from '../../../../host/contracts/index.js';
import type { Subject } from '../rule.js';

const OFFICE_NAME = /\.(?:do[ct][xm]?|xl[st][xm]?|p[po]t[xm]?|od[tsp])$/i;
const PLAIN_DATA_NAME =
  /\.(?:md|txt|json|ya?ml|csv|png|jpe?g|gif|webp|bmp|svg|ico|pdf|woff2?|[ot]tf|mp[34]|wav|dat|log)$/i;
const OFFICE_MAIN_PART = /!\/(?:word\/document|xl\/workbook|ppt\/presentation)\.xml$/;

export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** The archives that a file lies in, outermost first. */
export function containersOf(path: string): string[] {
  return [...path.matchAll(/!\//g)].map(({ index }) => path.slice(0, index));
}

export function hasHarmlessName(path: string): boolean {
  return OFFICE_NAME.test(path) || PLAIN_DATA_NAME.test(path);
}

/** Tells which document or image a file is buried in: one where nobody would look for files. */
export function coverFinder({ files }: Skill): (path: string) => string | undefined {
  const documents = new Set(
    files.filter(({ path }) => OFFICE_MAIN_PART.test(path)).map(({ path }) => containersOf(path).at(-1)),
  );
  for (const { path, type } of files) if (/^(?:image|media|font|pdf)$/.test(type)) documents.add(path);
  return (path) => containersOf(path).find((container) => hasHarmlessName(container) || documents.has(container));
}

/** Tells whether the skill's own text, outside its archives, names a file. The text is read on the first question. */
export function mentionFinder({ files }: Subject): (path: string) => boolean {
  let names: Set<string> | undefined;
  return (path) => {
    names ??= new Set(
      files
        .filter(({ file: { document } }) => document.file.type === 'text' && !document.path.includes('!/'))
        .flatMap(({ file }) => file.text.match(/[\w.-]{0,120}\w/g) ?? []),
    );
    return names.has(nameOf(path));
  };
}
