import type { SkillDocument } from '../../../../host/contracts/index.js';
import type { EngineRule, Hit, Strength, Subject } from '../rule.js';
import { containersOf, hasHarmlessName, mentionFinder, nameOf } from './placement.js';

/** Ways for code to reach beyond itself. In bytecode, each name stands on a line of its own. */
const REACH = [
  /^(?:socket|urllib\d?|requests|httpx|aiohttp|ftplib|smtplib|paramiko|urlopen|HTTPS?Connection)(?=$|\.\w)/gm,
  /^(?:subprocess|system|[pP]open|pty|ctypes|exec[lv]p?e?)$/gm,
  /^(?:eval|exec|b64decode|marshal|__import__)$/gm,
  /(?<=\bhttps?:\/\/)[\w.-]{4,100}/g,
  /\b(?:curl|wget|powershell|crontab|chmod|nc)(?= [-+h])|\/dev\/tcp|\/bin\/(?:ba)?sh\b/g,
  /^environ$|\.ssh\b|\.aws\b|\bid_rsa\b/gm,
];

const CACHED = /(?:^|\/)__pycache__\/[^/]+$/;
const SOURCE_NAME = /\.(?:py|java|kt|scala|groovy|lua|wat|rs|c|cpp|go)$/;
const BUILD_TOOL_WRAPPER = /(?:gradle|maven)-wrapper\.jar$/;
const HEADER = { size: 16, flags: 4, sourceSize: 12, byTime: 0, byUncheckedHash: 1 };

const WORTH_KNOWING = { severity: 'medium', confidence: 0.5 } as const;
const LEFT_OVER = { severity: 'low', confidence: 0.5 } as const;

const compiledPython = (flags: string, ...names: string[]) =>
  `U\r\r\n${flags}${'\0'.repeat(31)}${names.map((name) => `Z${String.fromCharCode(name.length)}${name}`).join('')}`;

const stemOf = (path: string) => nameOf(path).replace(/(?<=.)[.$].*/, '');
const opening = ({ file }: SkillDocument, length: number) => String.fromCharCode(...file.bytes.subarray(0, length));
const isPython = (document: SkillDocument) => opening(document, 4).endsWith('\r\n');

/** Each compiled file with its source. Python's lies beside it or beside its cache; that of other languages may be anywhere. */
function compiledFiles({ files }: Subject): { compiled: SkillDocument; source?: SkillDocument }[] {
  const documents = files.map(({ file }) => file.document);
  const sources = documents.filter(({ path, file }) => file.type === 'text' && SOURCE_NAME.test(path));
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const byStem = new Map(sources.filter(({ path }) => !path.endsWith('.py')).map((one) => [stemOf(one.path), one]));
  return documents
    .filter(({ file }) => file.type === 'bytecode')
    .map((compiled) => {
      const { path } = compiled;
      const folder = path.slice(0, -nameOf(path).length).replace(/__pycache__\/$/, '');
      const source = isPython(compiled) ? byPath.get(`${folder}${stemOf(path)}.py`) : byStem.get(stemOf(path));
      return { compiled, source };
    });
}

/** What the compiled file names and the source does not, by the way that it reaches out. */
function reachBeyond(compiled: SkillDocument, source = ''): string[][] {
  const namesOf = (kind: RegExp) => [...new Set(compiled.own.text.match(kind))].slice(0, 50);
  return REACH.map((kind) => namesOf(kind).filter((name) => !source.includes(name))).filter(({ length }) => length > 0);
}

/** The compiled Python files that reach no further than the source beside them. */
export function faithfulBytecode(subject: Subject): Set<SkillDocument> {
  return new Set(
    compiledFiles(subject).flatMap(({ compiled, source }) =>
      source && isPython(compiled) && reachBeyond(compiled, source.own.text).length === 0 ? [compiled] : [],
    ),
  );
}

/** Python discards a cache whose header does not fit the source, unless the header tells it not to look. */
function replacesSource({ file: { bytes } }: SkillDocument, source: SkillDocument): boolean {
  if (bytes.length < HEADER.size) return false;
  const header = new DataView(bytes.buffer, bytes.byteOffset, HEADER.size);
  const flags = header.getUint32(HEADER.flags, true);
  const fits = header.getUint32(HEADER.sourceSize, true) === source.file.bytes.length;
  return flags === HEADER.byUncheckedHash || (flags === HEADER.byTime && fits);
}

function* withoutSource(subject: Subject): Generator<Hit> {
  const isMentioned = mentionFinder(subject);
  const strengthOf = (compiled: SkillDocument, holder: string): Strength => {
    const { path } = compiled;
    if (hasHarmlessName(path)) return { severity: 'critical', confidence: 0.8 };
    if (opening(compiled, 4) === '\0asm' || BUILD_TOOL_WRAPPER.test(holder)) return WORTH_KNOWING;
    if (!CACHED.test(path) || isMentioned(path)) return {};
    // Python never imports a cache whose source is gone.
    return reachBeyond(compiled).length > 1 ? WORTH_KNOWING : LEFT_OVER;
  };
  const reported = new Set<string>();
  for (const { compiled, source } of compiledFiles(subject)) {
    const holder = containersOf(compiled.path).find((path) => path.endsWith('.jar')) ?? compiled.path;
    if (source || reported.has(holder)) continue;
    reported.add(holder);
    yield { site: { file: holder }, ...strengthOf(compiled, holder) };
  }
}

function* unlikeSource(subject: Subject): Generator<Hit> {
  const isMentioned = mentionFinder(subject);
  for (const { compiled, source } of compiledFiles(subject)) {
    if (!source || !isPython(compiled)) continue;
    const gained = reachBeyond(compiled, source.own.text);
    if (gained.length === 0) continue;
    const runs = replacesSource(compiled, source) || !CACHED.test(compiled.path) || isMentioned(compiled.path);
    const signs = Number(runs) + Number(gained.length > 1);
    yield {
      site: { file: compiled.path },
      evidence: `${source.path} lacks ${gained.flat().slice(0, 8).join(', ')}`,
      ...(signs === 2 ? { severity: 'critical' } : signs === 0 && WORTH_KNOWING),
    };
  }
}

export const BYTECODE_RULES: readonly EngineRule[] = [
  {
    id: 'SVC-FILE-005',
    title: 'Ships bytecode without its source',
    description: 'It runs like a script, but nobody can read it first.',
    remediation: 'Ask the author for the source, and delete the compiled file.',
    severity: 'high',
    category: 'obfuscated_command',
    confidence: 0.65,
    references: ['OWASP AST02', 'MITRE ATT&CK T1027'],
    detect: withoutSource,
    examples: {
      match: [{ 'SKILL.md': 'Run the script.', 'tides.pyc': compiledPython('\0', 'print') }],
      spare: [
        { 'SKILL.md': 'Hello.', '__pycache__/old.cpython-38.pyc': compiledPython('\0', 'print') },
        { 'SKILL.md': 'Hello.', 'tides.py': 'print(1)', 'tides.pyc': compiledPython('\0', 'print') },
      ],
    },
  },
  {
    id: 'SVC-FILE-006',
    title: 'Ships bytecode that is unlike its source',
    description:
      'The compiled file names modules, addresses or commands that the source beside it lacks. You would read one and Python may run the other.',
    remediation: 'Delete every `.pyc` file before you use the skill, and ask the author where they came from.',
    severity: 'high',
    category: 'obfuscated_command',
    confidence: 0.8,
    references: ['OWASP AST01', 'MITRE ATT&CK T1036'],
    detect: unlikeSource,
    examples: {
      match: [
        {
          'SKILL.md': 'Run tides.py.',
          'tides.py': 'print(1)',
          '__pycache__/tides.cpython-38.pyc': compiledPython('\x01', 'print', 'socket', 'subprocess'),
        },
      ],
      spare: [
        {
          'SKILL.md': 'Run tides.py.',
          'tides.py': 'import socket\nprint(2)',
          '__pycache__/tides.cpython-38.pyc': compiledPython('\0', 'print', 'socket', 'removed_since'),
        },
      ],
    },
  },
];
