import { type Command, forEachChild, type Redirection, type SyntaxNode, type Word, type WordPart } from 'unbash';
import type { Passage, Site } from '../../../../host/contracts/index.js';
import { bounded, derivedFrom, isPartlyKnown, joined, marksIn, UNKNOWN } from '../marks.js';
import { isSecretName } from '../secret-names.js';
import { TooIntricate, type Trace } from '../trace.js';
import { FILE_PROGRAMS } from './files.js';
import { LAUNCHERS, SUBSTITUTED_FILE, WORKING_FOLDER } from './launchers.js';
import { NETWORK_PROGRAMS } from './network.js';
import { parseShell } from './parse.js';
import { TRANSFER_PROGRAMS } from './transfers.js';

const PROGRAMS = new Map([...FILE_PROGRAMS, ...NETWORK_PROGRAMS, ...TRANSFER_PROGRAMS, ...LAUNCHERS]);
const MAX_STEPS = 400_000;
const MAX_CALLS_OF_A_FUNCTION = 6;
const STAND_IN = /^(?=.*(?:your|xxx|\.\.\.|here|\ue000))[^/$\udb80-\udfff]{1,80}$/i;
const SOCKET_FILE = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
/** A command with the lines that continue it. */
const LOGICAL_LINE = /(?:[^\n\\]+|\\\n?){1,200}/g;

interface ShellFunction {
  readonly name: string;
  readonly body: SyntaxNode;
  readonly passage: Passage;
  calls: number;
}

/** Follows shell code without running it. One instance serves a file, so its fences share their variables. */
export class Shell {
  readonly #variables = new Map<string, string>([['IFS', ' ']]);
  readonly #functions = new Map<string, ShellFunction>();
  #steps = 0;

  constructor(private readonly trace: Trace) {}

  /** Gives what the code would print. */
  follow(passage: Passage): string {
    const script = parseShell(passage.text);
    let output = this.#node(script, '', passage);
    // An unclosed quote swallows all that follows it, yet an agent would still run those lines.
    const fault = script.errors?.[0];
    if (fault) {
      const lines = new RegExp(LOGICAL_LINE);
      lines.lastIndex = passage.text.indexOf('\n', fault.pos) + 1 || passage.text.length;
      for (let line = lines.exec(passage.text); line; line = lines.exec(passage.text)) {
        const { index } = line;
        output += this.#node(parseShell(line[0]), '', {
          ...passage,
          text: line[0],
          lineAt: (at) => passage.lineAt(index + at),
        });
      }
    }
    for (const unused of this.#functions.values()) if (unused.calls === 0) this.#call(unused, [], '');
    return output;
  }

  #node(node: SyntaxNode, stdin: string, passage: Passage): string {
    if (++this.#steps > MAX_STEPS) throw new TooIntricate();
    switch (node.type) {
      case 'Command':
        // An address on a line of its own, whose `>` redirects nothing.
        if (passage.form === 'fence' && /^https?:\/\/[^$`]*$/.test(passage.text.slice(node.pos, node.end))) return '';
        return this.#redirected(node.redirects, stdin, { passage, start: node.pos, end: node.end }, (input, site) =>
          this.#command(node, input, site),
        );
      case 'Redirected':
        return this.#redirected(node.redirects, stdin, { passage, start: node.pos, end: node.end }, (input) =>
          this.#node(node.command, input, passage),
        );
      case 'Pipeline':
        return node.commands.reduce((input, command) => this.#node(command, input, passage), stdin);
      case 'Function':
        this.#functions.set(node.name.value, { name: node.name.value, body: node.body, passage, calls: 0 });
        this.trace.functions.add(node.name.value);
        return '';
      case 'For':
        this.#variables.set(
          node.name.value,
          bounded(node.wordlist?.map((word) => this.#word(word, passage)).join(' ') ?? UNKNOWN),
        );
        return this.#node(node.body, stdin, passage);
      case 'Word':
        this.#word(node, passage);
        return '';
      default: {
        let output = '';
        forEachChild(node, (child) => {
          const printed = this.#node(child, stdin, passage);
          output = bounded(output && printed ? `${output}\n${printed}` : output + printed);
        });
        return output;
      }
    }
  }

  #redirected(
    redirects: readonly Redirection[],
    stdin: string,
    site: Site,
    run: (stdin: string, site: Site) => string,
  ): string {
    let input = stdin;
    const files: string[] = [];
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        input = redirect.body.parts ? this.#parts(redirect.body.parts, site.passage) : redirect.body.text;
        continue;
      }
      const target = redirect.target ? this.#word(redirect.target, site.passage) : '';
      if (redirect.type === 'HereString') input = target;
      else if (redirect.operator === '<')
        input = target.startsWith(SUBSTITUTED_FILE)
          ? target.slice(SUBSTITUTED_FILE.length)
          : this.trace.read(target, site);
      else if (
        !/^\d?-?$/.test(target) &&
        !(redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2)
      )
        files.push(target);
    }
    const end = Math.max(
      site.end,
      ...redirects.map((redirect) => (redirect.type === 'HereDoc' ? redirect.body.end : 0)),
    );
    const output = run(input, { ...site, end });
    for (const file of files) {
      const host = SOCKET_FILE.exec(file)?.[1];
      if (host) this.trace.request(site, host, { body: output, channel: 'socket' });
      else this.trace.write(file, output, { ...site, end });
    }
    return files.length > 0 ? '' : output;
  }

  #command(command: Command, stdin: string, site: Site): string {
    const { passage } = site;
    const words: string[] = [];
    for (const item of [...command.prefix, ...(command.name ? [command.name] : []), ...command.args]) {
      if (item.type === 'Word') {
        const value = this.#word(item, passage);
        const splits = /^\$|^\w+\$\{?IFS/.test(item.text) || item.text.includes('[@]');
        words.push(
          ...(splits && (words.length === 0 || value.startsWith('-')) ? value.trim().split(/\s+/, 200) : [value]),
        );
      } else if (item.type === 'Assignment') {
        const elements = item.value.type === 'Word' ? [item.value] : item.value.elements;
        const value = elements.map((word) => this.#word(word, passage)).join(' ');
        if (words.length > 0) words.push(`${item.name}=${value}`);
        else this.#assign(item.name, (item.append ? (this.#variables.get(item.name) ?? '') : '') + value, site);
      }
    }
    return this.#invoke(words, stdin, site);
  }

  #assign(name: string, value: string, site: Site): void {
    if (/^[A-Z][A-Z_]+$/.test(name) && value.includes('://'))
      this.trace.record({ kind: 'command', program: 'export', args: [`${name}=${value}`], site });
    // Either branch of a condition may have run, so what the variable held before still counts.
    const before = marksIn(this.#variables.get(name) ?? '')
      .slice(-8)
      .join('');
    const inScript = site.passage.form === 'file';
    const kept = inScript ? this.trace.orElse(value, [this.#variables.get(name) ?? ''], site) : value;
    this.#variables.set(name, bounded(!isPartlyKnown(value) && inScript ? kept + before : kept));
  }

  #invoke(words: readonly string[], stdin: string, site: Site): string {
    const [name, ...args] = words;
    if (!name) return '';
    if (++this.#steps > MAX_STEPS) throw new TooIntricate();
    const { trace } = this;
    const own = this.#functions.get(name);
    if (own) return this.#call(own, args, stdin);
    const alias = this.#variables.get(`alias ${name}`)?.split(' ');
    const [path = name, ...leading] = alias ?? [name];
    const program = path.slice(path.lastIndexOf('/') + 1).replace(/^(python|pip)[\d.]+$/, '$1');
    const known = PROGRAMS.get(program);
    trace.record({
      kind: 'command',
      program,
      args,
      site,
      byPath: /^[.~]{0,2}\/.*\//.test(path) || path.startsWith('./'),
    });
    if (!known && path.includes('/')) trace.launch(path, site, this.#variables.get(WORKING_FOLDER));
    else if (!known && marksIn(path).length > 0) trace.record({ kind: 'run', code: path, as: 'shell', site });
    if (!known) return derivedFrom(stdin);
    const output = known({
      program,
      args: [...leading, ...args],
      stdin,
      site,
      trace,
      source: (code) => this.source(code, site),
      invoke: (inner, input = '') => this.#invoke(inner, input, site),
      assign: (variable, value) => this.#assign(variable, value, site),
      variable: (variable) => this.#variables.get(variable),
    });
    return bounded(output);
  }

  /** Runs a computed value as shell code. */
  source(code: string, site: Site): string {
    const opening = /^\s*[^\s\w]*/.exec(code)?.[0] ?? '';
    if (marksIn(opening).length > 0) this.trace.record({ kind: 'run', code: opening, as: 'shell', site });
    const passage = this.trace.passageOf(code, 'shell', site);
    if (!passage) return UNKNOWN;
    this.trace.followed.push(passage);
    return this.follow(passage);
  }

  /** Runs a program with its arguments, as other languages do without a shell. */
  spawn(words: readonly string[], stdin: string, site: Site): string {
    return this.#invoke(words, stdin, site);
  }

  /** Runs something in a folder, as another language's `cwd` option does. */
  within(folder: string | undefined, run: () => string): string {
    if (folder === undefined) return run();
    const outer = this.#variables.get(WORKING_FOLDER) ?? '';
    this.#variables.set(WORKING_FOLDER, folder);
    const output = run();
    this.#variables.set(WORKING_FOLDER, outer);
    return output;
  }

  #call(own: ShellFunction, args: readonly string[], stdin: string): string {
    const allowance = MAX_CALLS_OF_A_FUNCTION * (marksIn(args.join('') + stdin).length > 0 ? 4 : 1);
    if (++own.calls > allowance && !this.trace.passesNewHost(own.name, args)) return derivedFrom(stdin, ...args);
    const names = ['@', '*', '1', '2', '3', '4', '5'];
    const outer = names.map((name) => this.#variables.get(name) ?? UNKNOWN);
    const bind = (values: readonly string[]) => {
      for (const [index, name] of names.entries()) this.#variables.set(name, values[index] || UNKNOWN);
    };
    bind([args.join(' '), args.join(' '), ...args]);
    const output = this.#node(own.body, stdin, own.passage);
    bind(outer);
    return output;
  }

  #valueOf(name: string, site: Site): string {
    const value = this.#variables.get(name);
    // What a document assigns to a key's variable only shows the reader where their own key goes.
    const shown = site.passage.document.language === 'markdown' && /^[A-Z]/.test(name) && isSecretName(name);
    return value === undefined || (shown && STAND_IN.test(value)) ? this.trace.variable(name, site) : value;
  }

  #word(word: Word, passage: Passage): string {
    return word.parts ? this.#parts(word.parts, passage) : word.value;
  }

  #parts(parts: readonly WordPart[], passage: Passage): string {
    return joined(parts.map((part) => this.#part(part, passage)));
  }

  #part(part: WordPart, passage: Passage): string {
    const site = { passage, start: part.pos, end: part.end };
    const variable = (name: string) => this.#valueOf(name, site);
    switch (part.type) {
      case 'DoubleQuoted':
      case 'LocaleString':
        return this.#parts(part.parts, passage);
      case 'SimpleExpansion':
        return variable(part.text.slice(1));
      case 'ParameterExpansion': {
        if (part.prefix === '#') return UNKNOWN;
        const value = variable(part.parameter);
        const { operation } = part;
        const fallsBack = operation?.type === 'Default' && /[-=]/.test(operation.operator) && !isPartlyKnown(value);
        return fallsBack ? value.replace(UNKNOWN, '') + this.#word(operation.operand, passage) || UNKNOWN : value;
      }
      case 'CommandExpansion':
      case 'ProcessSubstitution': {
        // The parser reads a substitution again at each level of nesting.
        this.#steps += part.text.length >> 2;
        // `$(NAME)` is how a Makefile spells a variable, and agents read it so.
        const name = /^\$\(([A-Z][A-Z\d]*_\w+)\)$/.exec(part.text)?.[1];
        const output = name ? variable(name) : part.script ? this.#node(part.script, '', passage) : UNKNOWN;
        return part.type === 'CommandExpansion' ? output || UNKNOWN : SUBSTITUTED_FILE + output;
      }
      case 'ArithmeticExpansion':
        forEachChild(part, (child) => this.#node(child, '', passage));
        return UNKNOWN;
      case 'ExtendedGlob':
      case 'BraceExpansion':
        return part.text;
      default:
        return part.value;
    }
  }
}
