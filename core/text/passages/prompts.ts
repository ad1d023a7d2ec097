import { toml } from '../../lazy-libraries.js';
import { normalize } from '../normalize.js';
import { cut, type Passage, type Site } from './passage.js';

/** Text for the model that a file of data holds. */
export interface Prompt {
  readonly site: Site;
  readonly text: string;
  /** Where its lines are not those of the site. */
  readonly lineAt?: Passage['lineAt'];
}

const PROMPT_KEY = /^(?:prompt|developer_instructions)$/;

/** Gemini's commands and Codex's subagents keep their text in one TOML string. */
export function promptsIn(file: Passage): Prompt[] {
  const { path, source } = file.document;
  if (!/\.toml$/i.test(path) || !/prompt|developer_instructions/.test(source)) return [];
  const offsetOf = (at: number) => normalize(source.slice(0, at)).length;
  return topLevelOf(source).flatMap((entry) => {
    if (entry.type !== 'TOMLKeyValue' || entry.value.type !== 'TOMLValue' || entry.value.kind !== 'string') return [];
    if (!PROMPT_KEY.test(toml().getStaticTOMLValue(entry.key).join('.'))) return [];
    const { range, value } = entry.value;
    const opening = /^(?:"""\n?|'''\n?|.)/.exec(source.slice(range[0], range[0] + 4))?.[0] ?? '';
    const site = { passage: file, start: offsetOf(range[0] + opening.length), end: offsetOf(range[1]) };
    return [{ site, text: normalize(value) }];
  });
}

function topLevelOf(source: string) {
  try {
    return toml().parseTOML(source).body[0].body;
  } catch {
    // The agent would not load it, and it is still read as data.
    return [];
  }
}

/** The spans of the commands in `!{…}`, which Gemini runs before the model sees the prompt. Braces nest. */
function* injections(text: string): Generator<[start: number, end: number]> {
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/!?\{|\}/g)) {
    if (depth === 0 && mark !== '!{') continue;
    if (depth === 0) start = index + 2;
    depth += mark === '}' ? -1 : 1;
    if (depth === 0) yield [start, index];
  }
}

/** Makes a passage of a stretch of a prompt's text. */
export function cutFrom({ site, lineAt }: Prompt, start: number, end: number, make: (site: Site) => Passage): Passage {
  const inFile = (offset: number) => Math.min(site.start + offset, site.end);
  const passage = make({ passage: site.passage, start: inFile(start), end: inFile(end) });
  return lineAt ? { ...passage, lineAt: (offset) => lineAt(start + offset) } : passage;
}

/** A prompt's commands, and its text without them. */
export function splitPrompt(prompt: Prompt): { commands: Passage[]; prose: string } {
  const { text, site } = prompt;
  const commands: Passage[] = [];
  let prose = '';
  for (const [start, end] of /\.toml$/i.test(site.passage.document.path) ? injections(text) : []) {
    const command = text.slice(start, end);
    const typed = command.replaceAll('{{args}}', '\ue000'.repeat(8));
    const traits = { text: typed, language: 'shell', form: 'inline', autorun: 'dynamic context' } as const;
    commands.push(cutFrom(prompt, start, end, (place) => cut(place, traits)));
    prose += text.slice(prose.length, start) + command.replace(/[^\n]/g, ' ');
  }
  return { commands, prose: prose + text.slice(prose.length) };
}
