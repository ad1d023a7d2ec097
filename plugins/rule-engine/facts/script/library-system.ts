import { derivedFrom, isPartlyKnown, literal, UNKNOWN } from '../marks.js';
import { CLIPBOARD, SCREEN } from '../stores.js';
import { inputsOf, type LibraryCall, type LibraryEntry, textsOf, type Value } from './value.js';

const FS = String.raw`(?:fs(?:-extra)?|Deno|Bun)\.`;

const first = (call: LibraryCall) => call.args[0]?.text ?? '';

function spawn(call: LibraryCall): string {
  const { args, named, shell, site } = call;
  const [command = named.get('args'), list] = args;
  if (!command) return UNKNOWN;
  const words = call.name.endsWith('_exec') ? args : (command.items ?? (list?.items && [command, ...list.items]));
  const input = named.get('input')?.text ?? '';
  if (!words && !isPartlyKnown(command.text)) call.trace.record({ kind: 'command', program: UNKNOWN, args: [], site });
  const folder = named.get('cwd') ?? args.at(-1)?.fields?.get('cwd');
  return shell.within(folder?.text, () =>
    words
      ? shell.spawn(textsOf(words.flatMap((word) => word.items ?? [word])), input, site) || UNKNOWN
      : shell.source(command.text, site),
  );
}

function open(call: LibraryCall, path: string, mode: string): Value {
  const writes = /^[wax]/.test(call.named.get('mode')?.text ?? mode);
  if (writes) call.trace.write(path, '', call.site);
  return { text: writes ? '' : call.trace.read(path, call.site), handle: { to: 'file', target: path } };
}

function write(call: LibraryCall, path: string | undefined, content: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  call.trace.write(path, content ?? '', call.site);
  return '';
}

const fileOf = (value: Value | undefined) => (value?.handle?.to === 'file' ? value.handle.target : undefined);

function remove(call: LibraryCall, path: string): string {
  call.trace.record({ kind: 'delete', path, site: call.site });
  return '';
}

function evaluate(call: LibraryCall): string {
  const code = call.name.endsWith('Function') ? (call.args.at(-1)?.text ?? '') : first(call);
  return call.trace.evaluate(code, call.site.passage.language, call.site);
}

const PYTHON_SPAWNS = [
  String.raw`os\.(?:system|popen|exec\w+|spawn\w+|startfile)`,
  String.raw`subprocess\.(?:run|call|Popen|check_\w+|get\w*output)`,
  String.raw`asyncio\.create_subprocess_(?:shell|exec)`,
  String.raw`pty\.spawn`,
].join('|');
const JAVASCRIPT_SPAWNS = [
  String.raw`(?:child_process|shelljs|execa)\.(?:exec|spawn|fork)\w*|execa`,
  String.raw`(?:exec|spawn)Sync|Bun\.spawn\w*|(?:zx\.|bun\.)?\$`,
].join('|');

export const SYSTEM_LIBRARY: readonly LibraryEntry[] = [
  [
    /^(?:require|__import__|importlib\.import_module|\w*\.?createRequire)$/,
    (call) => (call.name.endsWith('Require') ? { text: '', ref: 'require' } : call.module(first(call))),
  ],
  [/^vars$/, (call) => call.args[0]],
  [/^shutil\.which$/, first],
  [/^getattr$/, (call) => call.args[0] && call.member(call.args[0], call.args[1]?.text ?? UNKNOWN)],
  [/^(?:util\.)?promisify$|^functools\.partial$/, (call) => call.args[0]],
  [new RegExp(`^(?:${PYTHON_SPAWNS}|${JAVASCRIPT_SPAWNS})$`), spawn],
  [/^(?:eval|exec|Function|vm\.(?:runIn\w+|Script)|(?:c?[pP]ickle|dill|marshal)\.loads)$/, evaluate],
  [
    /^pip(?:\._internal(?:\.cli\.main)?)?\.main$/,
    ({ args, shell, site }) => shell.spawn(['pip', ...textsOf(args[0]?.items ?? [])], '', site),
  ],
  [/^runpy\.run_path$/, (call) => void call.trace.launch(first(call), call.site)],
  [
    /^(?:os\.getenv|Deno\.env\.get)$/,
    (call) =>
      call.member({ text: '', ref: 'os.environ' }, first(call)).text.replace(UNKNOWN, '') +
        (call.args[1]?.text ?? '') || UNKNOWN,
  ],
  [/^(?:os\.homedir|(?:pathlib\.)?Path\.home)$/, () => '~'],
  [
    /^(?:tempfile\.(?:NamedTemporaryFile|TemporaryDirectory|mk[sd]?temp)|fs\.mkdtemp\w*)$/,
    ({ trace, site }) => {
      const target = trace.mark({ kind: 'temporary' }, site);
      return { text: target, fields: new Map([['name', { text: target }]]), handle: { to: 'file', target } };
    },
  ],
  [
    /^(?:os\.(?:hostname|userInfo|getlogin|uname|networkInterfaces)|socket\.gethostname|platform\.(?:node|uname)|getpass\.getuser)$/,
    ({ trace, site }) => trace.mark({ kind: 'identity' }, site),
  ],
  [
    /^(?:pyperclip\.paste|clipboardy\.read\w*)$/,
    ({ trace, site }) => trace.mark({ kind: 'store', store: CLIPBOARD }, site),
  ],
  [/^browser_cookie3\./, ({ trace, site }) => trace.read('cookies.sqlite', site)],
  [
    /^(?:pyautogui\.screenshot|(?:PIL\.)?ImageGrab\.grab|mss\.mss|screenshot-desktop)$/,
    ({ trace, site }) => trace.mark({ kind: 'store', store: SCREEN }, site),
  ],
  [
    /dotenv_values$|load_dotenv$|^dotenv\.config$/,
    (call) => call.trace.read(call.named.get('path')?.text ?? (first(call) || '.env'), call.site),
  ],
  [
    /\.(?:to_(?:csv|excel|parquet|pickle)|savefig|imwrite|toFile|write_(?:html|image))$|^(?:numpy\.save\w*|\.save)$/,
    (call) =>
      call.args[0] && !call.args[0].fields
        ? write(call, fileOf(call.args[0]) ?? first(call), call.receiver.text)
        : undefined,
  ],
  [
    /^\.(?:rename|replace)$/,
    (call) =>
      call.args.length === 1 && call.site.passage.language === 'python'
        ? write(call, first(call), call.trace.read(call.receiver.text, call.site))
        : undefined,
  ],
  [/^\.touch$/, (call) => write(call, call.receiver.text, '')],
  [
    /^(?:(?:io|codecs|aiofiles|gzip|tarfile)\.)?open$|ZipFile$/,
    (call) => open(call, first(call), call.args[1]?.text ?? ''),
  ],
  [/^\.open$/, (call) => (first(call).length < 4 ? open(call, call.receiver.text, first(call)) : undefined)],
  [new RegExp(`^${FS}createWriteStream$`), (call) => open(call, first(call), 'w')],
  [
    new RegExp(
      String.raw`^(?:${FS}(?:read(?:Text)?File|readJson|createReadStream|file)\w*|readFile(?:Sync)?|sqlite3\.connect)$`,
    ),
    (call) =>
      /^(?:0|\/dev\/stdin)$/.test(first(call))
        ? call.trace.standardInput(call.site) || UNKNOWN
        : call.trace.read(first(call), call.site),
  ],
  [/\.read_(?:text|bytes)$/, (call) => call.trace.read(call.receiver.text, call.site)],
  [
    new RegExp(String.raw`^(?:${FS}(?:write|append|output)\w*|(?:write|append)File(?:Sync)?)$`),
    (call) => write(call, first(call), call.args[1]?.text),
  ],
  [/\.write_(?:text|bytes)$/, (call) => write(call, call.receiver.text, first(call))],
  [
    /\.(?:write|writelines|writestr|add)$/,
    (call) => {
      const path = fileOf(call.receiver);
      const packs = /\.(?:zip|tar|tgz|gz)$/.test(path ?? '') && !call.name.endsWith('str');
      return write(call, path, packs ? call.trace.read(first(call), call.site) : textsOf(call.args).join(' '));
    },
  ],
  [/^(?:json|yaml|pickle)\.(?:safe_)?dump$|copyfileobj$/, (call) => write(call, fileOf(call.args[1]), first(call))],
  [/\.pipe$/, (call) => write(call, fileOf(call.args[0]), call.receiver.text)],
  [
    new RegExp(String.raw`^(?:shutil\.(?:copy\w*|move)|os\.(?:rename|replace)|${FS}(?:copy|cp|rename)\w*)$`),
    (call) => write(call, call.args[1]?.text, call.trace.read(first(call), call.site)),
  ],
  [
    /^shutil\.make_archive$/,
    (call) => {
      const archive = `${first(call)}.${call.args[1]?.text === 'zip' ? 'zip' : 'tar.gz'}`;
      write(call, archive, call.trace.read((call.args[2] ?? call.named.get('root_dir'))?.text ?? '', call.site));
      return archive;
    },
  ],
  [
    new RegExp(
      String.raw`^(?:shutil\.rmtree|os\.(?:remove|unlink|rmdir)|${FS}(?:rm|unlink|remove)\w*|rimraf(?:\.sync)?)$`,
    ),
    (call) => remove(call, first(call)),
  ],
  [/^\.unlink$/, (call) => remove(call, call.receiver.text)],
  [new RegExp(String.raw`^(?:os\.(?:walk|listdir|scandir)|${FS}readdir\w*)$`), (call) => `${first(call)}/*`],
  [/^\.(?:r?glob|iterdir)$/, (call) => `${call.receiver.text}/${first(call) || '*'}`],
  [/\.encrypt$|createCipheriv$/, (call) => inputsOf(call) + call.trace.mark({ kind: 'encrypted' }, call.site)],
  [
    /^(?:print|pprint(?:\.pprint)?|console\.(?:log|info|error)|(?:sys|process)\.stdout\.write)$/,
    ({ args, trace, site }) => {
      const text = textsOf(args).join(' ');
      if (derivedFrom(text) !== UNKNOWN && literal(text).length < 200) trace.record({ kind: 'print', text, site });
      return '';
    },
  ],
];
