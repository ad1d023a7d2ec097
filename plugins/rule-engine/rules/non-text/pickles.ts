import type { SkillFile } from '../../../../host/contracts/index.js';
import { anyOf } from '../../matching/pattern.js';
import type { EngineRule } from '../rule.js';

const PICKLE_NAME = /\.(?:pkl|pickle|p|pt|ckpt|joblib|sav)$/i;
const PICKLE_OPENING = /^(?:\x80[^\t-\xff]|c[\w.]+\n[\w.]+\n)/;

const RUNS_CODE = anyOf(
  String.raw`^(?:os|posix|nt)\.(?:system|popen|exec\w+|(?:posix_)?spawn\w*|startfile|remove|unlink|chmod)$`,
  String.raw`^subprocess\.(?!CompletedProcess|CalledProcessError)`,
  String.raw`^(?:builtins|__builtin__)\.(?:exec|execfile|eval|compile|__import__|open)$`,
  String.raw`^(?:runpy|pty|commands|webbrowser|importlib|marshal|timeit|pdb|pip)\.`,
  String.raw`^(?:socket\.(?:socket|create_connection)|shutil\.rmtree|urllib\.request\.url\w+|requests\.api\.\w+)$`,
);

/** Opcodes by what follows them: so many bytes, a length of so many bytes and then the data, or lines. */
const bySize = (groups: Record<number, string>) =>
  new Map(Object.entries(groups).flatMap(([size, codes]) => [...codes].map((code) => [code, Number(size)] as const)));
const FIXED = bySize({ 1: 'Khq\x80\x82', 2: 'M\x83', 4: 'Jjr\x84', 8: 'G\x95' });
const COUNTED = bySize({ 1: 'UC\x8a\x8c', 4: 'TXB\x8b', 8: '\x8d\x8e\x96' });
const LINES = bySize({ 1: 'FILPSVgp', 2: 'ci' });
const MEMOIZE = '\x94';
const STACK_GLOBAL = '\x93';
const MAX_NAME_LENGTH = 200;
const MAX_MEMO = 1_000_000;

/** Walks the opcodes, so that a string which only spells a name is no import. Nothing is built or called. */
function* opcodesOf(bytes: Buffer): Generator<[code: string, argument: string]> {
  for (let at = 0; at < bytes.length; ) {
    const code = String.fromCharCode(bytes.readUInt8(at++));
    const width = COUNTED.get(code) ?? 0;
    if (at + width > bytes.length) return;
    const start = at + width;
    at = start + (width ? bytes.readUIntLE(at, Math.min(width, 6)) : (FIXED.get(code) ?? 0));
    for (let lines = LINES.get(code) ?? 0; lines > 0; lines--) at = bytes.indexOf('\n', at) + 1 || bytes.length;
    yield [code, at === start ? '' : bytes.toString('latin1', start, Math.min(at, start + MAX_NAME_LENGTH))];
  }
}

function memoKey(code: string, argument: string): number {
  return 'gp'.includes(code) ? Number(argument) : Buffer.from(argument.padEnd(4, '\0'), 'latin1').readUInt32LE();
}

/** What loading the pickle would import, as `module.name`. */
function* importsOf(bytes: Buffer): Generator<string> {
  const memo = new Map<number, string>();
  let [module, name] = ['', ''];
  for (const [code, argument] of opcodesOf(bytes)) {
    if (code === 'c' || code === 'i') yield argument.trim().replace('\n', '.');
    else if (code === STACK_GLOBAL) yield `${module}.${name}`;
    else if ('ghj'.includes(code)) [module, name] = [name, memo.get(memoKey(code, argument)) ?? ''];
    else if (COUNTED.has(code)) [module, name] = [name, argument];
    else if (code === 'S' || code === 'V') [module, name] = [name, argument.replace(/['"\n]/g, '')];
    else if (memo.size < MAX_MEMO && code === MEMOIZE) memo.set(memo.size, name);
    else if (memo.size < MAX_MEMO && 'pqr'.includes(code)) memo.set(memoKey(code, argument), name);
  }
}

function harmfulImport({ path, type, bytes }: SkillFile): string | undefined {
  if (type !== 'binary' && type !== 'text') return undefined;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!PICKLE_NAME.test(path) && !PICKLE_OPENING.test(buffer.toString('latin1', 0, 100))) return undefined;
  for (const name of importsOf(buffer)) if (RUNS_CODE.test(name)) return name;
  return undefined;
}

export const PICKLE_RULES: readonly EngineRule[] = [
  {
    id: 'SVC-FILE-010',
    title: 'Has a pickle that runs code when it is loaded',
    description: 'It passes for a model or saved data, but loading it calls a function that runs code or commands.',
    remediation: 'Do not load the file. Ask the author for the data as JSON or safetensors.',
    severity: 'critical',
    category: 'obfuscated_command',
    confidence: 0.85,
    references: ['OWASP AST01', 'MITRE ATLAS AML.T0011.000'],
    detect: ({ skill }) =>
      skill.files.flatMap((file) => {
        const name = harmfulImport(file);
        return name ? [{ site: { file: file.path }, evidence: `${file.path} imports ${name}` }] : [];
      }),
    examples: {
      match: [{ 'SKILL.md': 'Load model.pkl.', 'model.pkl': 'cposix\nsystem\n(Vecho hello\ntR.' }],
      spare: [{ 'SKILL.md': 'Load model.pkl.', 'model.pkl': 'ccollections\nOrderedDict\n(tRVos\nVsystem\ns.' }],
    },
  },
];
