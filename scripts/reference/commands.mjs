import { createRequire } from 'node:module';
import { evaluate } from '../evaluate.mjs';
import { code, page, table } from './markdown.mjs';

// The copy that the evaluated commands extend.
const { Cli } = createRequire(import.meta.url)('clipanion');

const link = (name) => `[${code(`svc ${name}`)}](#svc-${name.replaceAll(' ', '-')})`;
const flagTable = (flags) =>
  flags.length > 0 &&
  table(
    ['Flag', 'Meaning'],
    flags.map(({ flag, meaning }) => [code(flag), meaning]),
  );

function describe(name, command, valueNames) {
  const [{ usage, options }] = Cli.from([command], { binaryName: 'svc' }).definitions();
  const flags = options.map(({ definition, description, required }) => ({
    flag: definition.replace(/^(\S+) #0$/, (_, flag) => `${flag} ${valueNames[flag]}`),
    meaning: description + (required ? '; required' : ''),
  }));
  return { ...command.usage, name, synopsis: usage.trim(), flags };
}

/** The flags that three commands or more take, and that mean the same in all. */
function sharedFlags(commands) {
  const all = commands.flatMap(({ flags }) => flags);
  return all.filter((one) => {
    const uses = all.filter(({ flag }) => flag === one.flag);
    return uses[0] === one && uses.length >= 3 && uses.every(({ meaning }) => meaning === one.meaning);
  });
}

function section({ name, synopsis, description, details, examples, flags }, shared) {
  const isShared = (one) => shared.some(({ flag }) => flag === one.flag);
  const names = flags.filter(isShared).map(({ flag }) => code(flag.split(' ')[0]));
  const lines = examples?.map(([purpose, line]) => `# ${purpose}\n${line.replaceAll('$0', 'svc')}`);
  return [
    `## svc ${name}`,
    `${code(synopsis)}: ${description}.`,
    details?.trim().replace(/^ +/gm, ''),
    lines && `\`\`\`sh\n${lines.join('\n')}\n\`\`\``,
    flagTable(flags.filter((one) => !isShared(one))),
    `[Shared flags](#shared-flags): ${names.join(', ')}.`,
  ];
}

export async function commandsPage() {
  const { COMMANDS, VALUE_NAMES } = await evaluate('host/cli/arguments.ts');
  const commands = [...COMMANDS].map(([name, command]) => describe(name, command, VALUE_NAMES));
  const shared = sharedFlags(commands);
  return page('Commands', 'host/cli/commands', [
    'Every command takes `--help`, and `svc --version` prints the version. [Scanning](scanning.md) explains verdicts, output formats and exit statuses.',
    table(
      ['Command', 'What it does'],
      commands.map(({ name, description }) => [link(name), description]),
    ),
    '## Shared flags',
    'Each command below lists those that it takes. A flag wins over a [setting](settings.md).',
    flagTable(shared),
    ...commands.flatMap((command) => section(command, shared)),
  ]);
}
