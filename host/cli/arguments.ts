import { Builtins, Cli, type Command, type CommandClass } from 'clipanion';
import { wantsColour } from '../../config/environment.js';
import { InputError } from '../../core/input-error.js';
import { VERSION } from '../../core/version.js';
import { allCommands, COMMANDS } from './command-list.js';

/** Building clipanion's parser for every command would take longer than the rest of the start, so it gets only one. */
class OneCommand extends Cli {
  constructor(command: CommandClass = Builtins.VersionCommand) {
    super({ binaryName: 'svc', binaryVersion: VERSION, enableColors: wantsColour(process.stdout) });
    this.register(command);
  }

  /** That time grows with the cube of the flags, too. The parser still knows the names of those that it is spared. */
  keepFlagsOf(argv: readonly string[]): this {
    const isGiven = (name: string) =>
      argv.some((word) => word.startsWith('-') && word.includes(name.replace(/^--?/, '')));
    for (const { builder } of this.registrations.values()) {
      const kept = builder.options.filter(({ names, required }) => required || names.some(isGiven));
      builder.options.splice(0, builder.options.length, ...kept);
    }
    return this;
  }
}

/** A flag and its padding in clipanion's help, which calls every value `#0`. */
const OPTION = /(?<= {2}\S*)(--[a-z-]+)( #0)? *(?=\S* {4})/g;
export const VALUE_NAMES: Readonly<Record<string, string>> = {
  '--config': 'FILE',
  '--rules': 'FILE',
  '--output': 'FILE',
  '--baseline': 'FILE',
  '--write-baseline': 'FILE',
  '--lock': 'FILE',
  '--accept': 'ID',
  '--reason': 'TEXT',
  '--search': 'TEXT',
  '--report': 'FORMAT=FILE',
  '--changed-since': 'REF',
  '--policy-from': 'REF',
  '--fail-on': 'VERDICT',
  '--exclude': 'GLOB',
  '--layers': 'A,B',
  '--format': 'FORMAT',
  '--older-than': 'DAYS',
  '--days': 'N',
  '--host': 'ADDRESS',
  '--port': 'PORT',
  '--workers': 'N',
  '--concurrency': 'N',
  '--jobs': 'N',
  '--name': 'NAME',
  '--label': 'NAME=VALUE',
  '--machine': 'NAME',
  '--at-version': 'VERSION',
  '--hash': 'HASH',
  '--package': 'NAME',
  '--verdict': 'VERDICT',
  '--quiet-days': 'N',
  '--campaign': 'NAME',
  '--role': 'ROLE',
  '--severity': 'LEVEL',
  '--category': 'NAME',
  '--ioc-type': 'TYPE',
  '--campaign-id': 'ID',
  '--source': 'TEXT',
  '--description': 'TEXT',
  '--cron': 'EXPRESSION',
  '--header': 'HEADER',
  '--registry': 'ID',
  '--registry-url': 'URL',
  '--server': 'URL',
  '--limit': 'N',
  '--to': 'DIR',
  '--skill': 'NAME',
  '--skills': 'DIR',
  '--agent': 'ID',
  '--moved': 'NAME=PATH',
  '--allow': 'NAME',
  '--timeout': 'SECONDS',
  '--expires': 'DAY',
  '--fingerprint': 'HASH',
  '--kind': 'KIND',
  '--revision': 'N',
  '--status': 'STATE',
};
const withValueName = (_: string, flag: string) => `${flag} ${VALUE_NAMES[flag] ?? ''}`.padEnd(17);

/** The name of the command that these words begin with. It has one word or two. */
const nameIn = ([first = '', second]: readonly string[]) =>
  COMMANDS.has(`${first} ${second}`) ? `${first} ${second}` : first;

async function overview(): Promise<string> {
  const width = Math.max(...[...COMMANDS.keys()].map(({ length }) => length)) + 2;
  const { bold } = new OneCommand().format();
  return [
    `svc ${VERSION} tells whether an AI-agent skill is safe to install.\n`,
    ...(await allCommands()).map(([name, { usage }]) => `  ${bold(`svc ${name.padEnd(width)}`)}${usage?.description}`),
    '\nStart with "svc scan ./some-skill". "svc COMMAND --help" has the flags and examples.\n',
  ].join('\n');
}

/** The help that these arguments ask for, if any. Unlike clipanion's, it is also given after other flags. */
export async function helpFor(argv: readonly string[]): Promise<string | undefined> {
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  const [first = 'help'] = argv;
  if (first !== 'help' && !flags.includes('--help') && !flags.includes('-h')) return undefined;
  const command = await (COMMANDS.get(nameIn(argv)) ?? COMMANDS.get(nameIn(argv.slice(1))))?.();
  return command
    ? new OneCommand(command).usage(command, { detailed: true }).replace(OPTION, withValueName)
    : overview();
}

/** Left to itself, clipanion answers wrong usage on stdout, at length, and with the status that means "flagged". */
function parse(cli: Cli, argv: string[]): Command {
  try {
    return cli.process(argv, {});
  } catch (error) {
    const name = nameIn(argv);
    const grouped = [...COMMANDS.keys()].some((known) => known.startsWith(`${argv[0]} `));
    const typed = argv.slice(0, grouped ? 2 : 1).join(' ');
    // After an optional argument clipanion has several readings, and its message then gives the reason of none.
    const { message, candidates = [] } = error as Error & { candidates?: { reason: string | null }[] };
    const reason = candidates.find((reading) => reading.reason)?.reason ?? message.split('\n')[0];
    const advice = COMMANDS.has(name)
      ? `${reason} See "svc ${name} --help".`
      : `"${typed}" is not a command; use ${[...COMMANDS.keys()].join(', ')}`;
    throw new InputError('invalid', advice);
  }
}

/** Resolves to the exit status. */
export async function runCommand(argv: string[]): Promise<number> {
  const cli = new OneCommand(await COMMANDS.get(nameIn(argv))?.()).keepFlagsOf(argv);
  return cli.run(parse(cli, argv), {});
}
