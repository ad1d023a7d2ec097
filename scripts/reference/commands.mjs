import { createRequire } from 'node:module';
import { evaluate } from '../evaluate.mjs';
import { code, page, table } from './markdown.mjs';

// The copy that the evaluated commands extend.
const { Cli } = createRequire(import.meta.url)('clipanion');

const MOST_NAMED = 3;

function describe(name, command, valueNames) {
  const [{ usage, options }] = Cli.from([command], { binaryName: 'svc' }).definitions();
  const flags = options.map(({ definition, description, required }) => {
    const [flag, value] = definition.split(' ');
    const meaning = required && !description.endsWith('required') ? `${description}; required` : description;
    return { flag, spelling: value ? `${flag} ${valueNames[flag]}` : flag, meaning, command: name };
  });
  return { synopsis: usage.trim(), description: command.usage.description, flags };
}

const namesOf = ({ flags }) => flags.map(({ flag }) => flag);

const commandTable = (commands, shared) =>
  table(
    ['Command', 'What it does', 'Other flags'],
    commands.map((command) => {
      const own = namesOf(command).filter((flag) => !shared.includes(flag));
      return [code(command.synopsis), command.description, own.map(code).join(', ')];
    }),
  );

/** A row for each meaning of each flag. It names the commands that have it, unless they are many. */
function flagTable(commands) {
  const all = commands.flatMap(({ flags }) => flags).sort((a, b) => a.flag.localeCompare(b.flag, 'en'));
  const keyOf = ({ flag, meaning }) => `${flag} ${meaning}`;
  const rows = [...new Set(all.map(keyOf))].map((key) => {
    const uses = all.filter((use) => keyOf(use) === key);
    const names = uses.length > MOST_NAMED ? 'Several' : uses.map(({ command }) => code(command)).join(', ');
    return [code(uses[0].spelling), names, uses[0].meaning];
  });
  return table(['Flag', 'Commands', 'Meaning'], rows);
}

export async function commandsPage() {
  const { VALUE_NAMES } = await evaluate('host/cli/arguments.ts');
  const { allCommands } = await evaluate('host/cli/command-list.ts');
  const commands = (await allCommands()).map(([name, command]) => describe(name, command, VALUE_NAMES));
  const scanning = commands.filter((command) => namesOf(command).includes('--fail-on'));
  const others = commands.filter((command) => !scanning.includes(command));
  const shared = namesOf(scanning[0]).filter((flag) => scanning.every((command) => namesOf(command).includes(flag)));
  return page('Commands', 'host/cli/commands', [
    '`svc COMMAND --help` explains a command in full, with its exit statuses and examples. `svc --version` prints the version.',
    '## Commands that scan',
    `Each of these takes ${shared.map(code).join(', ')}.`,
    commandTable(scanning, shared),
    '## Other commands',
    'Each of these, except `trust`, takes `--config`.',
    commandTable(others, ['--config']),
    '## Flags',
    flagTable(commands),
  ]);
}
