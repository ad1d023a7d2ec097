import type { Language, Passage, SkillDocument } from '../../../host/contracts/index.js';
import { isParsed } from '../../../host/contracts/internal.js';
import { derivedFrom, isPartlyKnown, UNKNOWN } from './marks.js';
import { followByPattern } from './pattern-facts.js';
import { startupPlace } from './places.js';
import { Interpreter } from './script/interpreter.js';
import type { Term } from './script/term.js';
import { Shell } from './shell/shell.js';
import { TooIntricate, Trace } from './trace.js';

type Lowering = (source: string) => Term;

/** A parser is loaded only when a skill has code for it. */
const PARSERS: Partial<Record<Language, () => Promise<Lowering>>> = {
  python: async () => (await import('./script/python.js')).lowerPython,
  javascript: async () => (await import('./script/javascript.js')).lowerJavaScript,
};

const RUNS_CODE = String.raw`exec|eval|system\b|popen|subprocess|child_process|spawn|Function\(|getattr|__import__|loads\(`;
const USES_NETWORK = String.raw`request|urllib|httpx|aiohttp|https?\.|[fF]etch|axios|socket|Socket|sendBeacon|smtp|dns\b`;
const READS_MACHINE = String.raw`environ|getenv|env\b|expanduser|home|HOME`;
const MOVES_DATA = [
  String.raw`rmtree|require\([^'"]|post\(|open\(|[wW]rite|unlink|remove|\brm`,
  String.raw`copy|rename|save|to_[a-z]+\(|listen|[sS]erve|upload`,
].join('|');
const USES_LIBRARY = [
  'OpenAI|[aA]nthropic|genai|[tT]ransaction|uvicorn|[fF]lask|clipboard|pyperclip',
  String.raw`screenshot|dotenv|import_module|pip\b`,
].join('|');
/** Python or JavaScript that names none of these can reach nothing outside itself, and is not worth parsing. */
const REACHES_OUT = new RegExp(
  String.raw`\b(?:${RUNS_CODE}|${USES_NETWORK}|${READS_MACHINE}|${MOVES_DATA}|${USES_LIBRARY})|~/|/etc/|\.md\b|\.git/`,
);

const moduleName = (path: string) =>
  /([\w-]+)(?:\/(?:index|__init__))?(?:\.(?:[cm]?[jt]s|py))?$/.exec(path.slice(-120))?.[1];

const assignmentsIn = (document: SkillDocument | undefined) =>
  document?.own.text
    .slice(0, 20_000)
    .match(/^(?:export )?\w+=[^\n`(]*$/gm)
    ?.join('\n') ?? '';

function languageRunning(script: string): Language {
  const interpreter = /^#![^\n]{0,80}\b(python|node)/.exec(script)?.[1];
  return interpreter === undefined ? 'shell' : interpreter === 'node' ? 'javascript' : 'python';
}

export interface FollowedCode {
  readonly trace: Trace;
  /** Files whose code was too intricate to follow to the end. */
  readonly abandoned: ReadonlySet<SkillDocument>;
}

/** Follows every passage of code in a skill, and then the code that those build and run. */
export async function followCode(
  passages: readonly Passage[],
  documents: readonly SkillDocument[],
): Promise<FollowedCode> {
  const trace = new Trace((name) => assignmentsIn(documents.find(({ path }) => `/${path}`.endsWith(`/${name}`))));
  const abandoned = new Set<SkillDocument>();
  const shells = new Map<SkillDocument, Shell>();
  const interpreters = new Map<string, Interpreter>();
  const parsers = new Map<Language, Lowering>();
  const done = new Set<Passage>();
  const scripts = new Map(
    passages
      .filter((passage) => passage.form === 'file' && isParsed(passage))
      .map((passage) => [`${passage.language} ${moduleName(passage.document.path)}`, passage]),
  );

  function shellOf(document: SkillDocument): Shell {
    const shell = shells.get(document) ?? new Shell(trace);
    shells.set(document, shell);
    return shell;
  }

  function interpret(passage: Passage): Interpreter | undefined {
    const { language, document } = passage;
    const key = `${language} ${document.path}`;
    const sibling = (module: string) => {
      const script =
        language === 'javascript' && !module.startsWith('.')
          ? undefined
          : scripts.get(`${language} ${moduleName(language === 'python' ? module.replaceAll('.', '/') : module)}`);
      // A file named after a library must not hide what the library does.
      return script &&
        script !== passage &&
        !/^(?:os|subprocess|requests|socket|base64|urllib|http|json)\b/.test(module)
        ? interpret(script)
        : undefined;
    };
    const interpreter = interpreters.get(key) ?? new Interpreter(trace, shellOf(document), sibling);
    interpreters.set(key, interpreter);
    const lower = parsers.get(language);
    if (lower && !done.has(passage)) {
      done.add(passage);
      interpreter.follow(lower(passage.text), passage);
    }
    return interpreter;
  }

  async function follow(passage: Passage): Promise<void> {
    const load = isParsed(passage) ? PARSERS[passage.language] : undefined;
    if (load && !REACHES_OUT.test(passage.text)) return;
    if (load && !parsers.has(passage.language)) parsers.set(passage.language, await load());
    try {
      if (load) interpret(passage)?.finish();
      else if (!isParsed(passage)) followByPattern(passage, trace);
      else {
        const text = derivedFrom(shellOf(passage.document).follow(passage));
        if (text !== UNKNOWN) trace.record({ kind: 'print', text, site: { passage, start: 0, end: 0 } });
      }
    } catch (error) {
      // A RangeError is the stack running out, in code nested thousands deep.
      if (!(error instanceof TooIntricate || error instanceof RangeError)) throw error;
      abandoned.add(passage.document);
    }
  }

  for (const passage of passages) await follow(passage);
  for (const { path, content, site } of [...trace.facts('write')]) {
    const place = startupPlace(path);
    if (!(place || /\.sh$/.test(path) || content.startsWith('#!')) || !isPartlyKnown(content)) continue;
    const planted = trace.passageOf(place ? place.commandsIn(content) : content, languageRunning(content), site);
    if (planted) trace.pending.push({ ...planted, autorun: place?.name ?? planted.autorun });
  }
  for (const passage of trace.pending) {
    trace.followed.push(passage);
    await follow(passage);
  }
  return { trace, abandoned };
}
