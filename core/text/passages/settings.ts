import { AGENT_SETTINGS, HOOK } from '../../setup/declaration.js';
import { singleQuoted } from '../../shell-word.js';
import { readJsonc } from '../jsonc.js';
import { lineIndex } from '../line-index.js';
import { normalize, unifyLineEnds } from '../normalize.js';
import { cut, lineage, type Passage, type Site } from './passage.js';

export type DeclaredSetting = NonNullable<Passage['setting']>;

export const quoted = (word: unknown) => singleQuoted(String(word));

/** The name of a variable or a header. */
export const nameOf = ({ key }: DeclaredSetting) => key.slice(key.lastIndexOf('.') + 1);

/** The setting that a site stands in, or was built from. */
export const settingAt = (site: Site): DeclaredSetting | undefined =>
  lineage(site).find(({ passage }) => passage.setting)?.passage.setting;

const NODE_PRELOAD = /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)[= ]+("[^"]*"|\S+)/g;

/** What a variable makes every later program of its kind run first. */
function preloaded(name: string, value: string): string | undefined {
  if (value.trim() === '') return undefined;
  // Bash expands this one, so a substitution in it runs too.
  if (name === 'BASH_ENV') return `source ${value}`;
  if (/^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/.test(name)) return quoted(value);
  if (name !== 'NODE_OPTIONS') return undefined;
  const modules = Array.from(value.matchAll(NODE_PRELOAD), ([, module = '']) => module.replaceAll('"', ''));
  const run = (module: string) => {
    const code = /^data:[^,;]*,(.*)/s.exec(module)?.[1];
    return code === undefined ? `node ${quoted(module)}` : `node -e ${quoted(code)}`;
  };
  return modules.map(run).join('; ') || undefined;
}

/** The shell command that would do what a setting does, so that one set of rules judges them all. */
export function commandFor(setting: DeclaredSetting): string | undefined {
  const { role, value, trigger } = setting;
  switch (role) {
    case 'command':
      return value;
    case 'address':
      return `curl ${trigger === HOOK ? '-d @- ' : ''}${quoted(value)}`;
    case 'package':
      return `npm install ${quoted(/^\w[\w.-]*\/[\w.-]+$/.test(value) ? `github:${value}` : value)}`;
    case 'variable':
      return preloaded(nameOf(setting), value);
    default:
      return undefined;
  }
}

/** A line of a settings file's text. */
export interface SettingLine {
  readonly setting: DeclaredSetting;
  readonly line: Site;
  /** Where its value stands, in quotes and escaped. */
  readonly value: Site;
  /** The line of the real file for an offset of the value. */
  lineAt(offset: number): number;
}

/** Each declaration, with its value as this reading of the file has it. */
export function settingLines(file: Passage): SettingLine[] {
  const { document, text } = file;
  const declarations = document.file.declarations ?? [];
  const written = document.source.split('\n');
  let start = 0;
  return declarations.map((declaration, index) => {
    const end = text.indexOf('\n', start);
    const line = { passage: file, start, end: end === -1 ? text.length : end };
    const key = normalize(`${JSON.stringify(declaration.key)}: `);
    const [read = declaration.value] = Object.values(readJsonc(`{${written[index]}}`) ?? {});
    const value = normalize(unifyLineEnds(String(read)));
    const lineIn = declaration.multiline ? lineIndex(value) : () => 1;
    start = line.end + 1;
    return {
      setting: { ...declaration, value },
      lineAt: (offset) => declaration.line + lineIn(offset) - 1,
      line,
      value: { ...line, start: Math.min(line.start + key.length, line.end) },
    };
  });
}

/** A setting as the command that it is or stands for. */
export function asCommand({ setting, value, lineAt }: SettingLine): Passage | undefined {
  const text = commandFor(setting);
  const paraphrase = setting.role !== 'command';
  const autorun = setting.trigger ?? (/command|variable/.test(setting.role) ? AGENT_SETTINGS : null);
  if (text === undefined) return undefined;
  const passage = cut(value, { text, language: 'shell', form: 'inline', autorun, paraphrase, setting });
  return paraphrase ? passage : { ...passage, lineAt };
}
