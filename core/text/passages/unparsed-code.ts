import type { Language } from '../language.js';
import { lineAround } from '../line-index.js';
import { isParsed } from './parsed.js';
import { cut, type Passage } from './passage.js';

/** Lines that only one language has. They stand at the margin, where data and strings seldom put them. */
const OPENINGS: readonly (readonly [Language, string])[] = [
  ['python', String.raw`import [a-z_][\w.]{0,60}(?:, ?[\w.]{1,60}){0,12}$|from [\w.]{1,60} import `],
  ['javascript', String.raw`(?:const|let|var) \w{1,60} = (?:await |require\()|(?:await )?fetch\(`],
  ['shell', String.raw`(?:curl|wget|cat|tar|bash) (?:[-~/\\]|https?:)`],
];
const OPENING = new RegExp(`^(?:${OPENINGS.map(([, opening]) => `(${opening})`).join('|')})`, 'gm');

/** The first line that is not in the passage's own language. */
function foreignOpening({ text, language: own }: Passage): { index: number; language: Language } | undefined {
  OPENING.lastIndex = 0;
  // `matchAll` would copy the pattern for each of a skill's passages.
  for (let found = OPENING.exec(text); found; found = OPENING.exec(text)) {
    const language = OPENINGS.find((_opening, index) => found[index + 1] !== undefined)?.[0];
    if (language && language !== own) return { index: found.index, language };
  }
  return undefined;
}

/** Code that stands in a file or paragraph of another language: a name or a label does not decide how it is run. */
export function strayCode(passage: Passage): Passage | undefined {
  const found = foreignOpening(passage);
  if (!found) return undefined;
  const { language } = found;
  // After a quote or a here-document's mark, it is a string of the language round it.
  if (passage.language !== 'markdown' && /["'`]|<</.test(passage.text.slice(0, found.index))) return undefined;
  const stray = cut({ passage, start: found.index, end: passage.text.length }, { language });
  // A lone command in prose is judged by its sentence.
  const lone = language === 'shell' && passage.language === 'markdown' && !stray.text.trim().includes('\n');
  return isParsed(stray) && !lone ? stray : undefined;
}

const REACH = 2000;
const WAY_OUT = /https?:\/\/|\/dev\/tcp|(?<![.\w])(?:exec|eval)\(/g;

/** Of a script too large to parse: its opening, where the imports are, and the lines round each way out of it. */
export function* excerptsOf(script: Passage): Generator<Passage> {
  const { text } = script;
  const finder = new RegExp(WAY_OUT);
  for (let at: number | undefined = 0, done = 0; at !== undefined; at = finder.exec(text)?.index) {
    const [from, to] = [Math.max(done, at - REACH), Math.min(text.length, at + REACH)];
    const start = Math.max(done, lineAround(text, from, from, REACH).start);
    done = lineAround(text, to, to, REACH).end;
    finder.lastIndex = done;
    yield cut({ passage: script, start, end: done }, {});
  }
}
