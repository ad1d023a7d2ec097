import { helpFor, runCommand } from './arguments.js';
import { EXIT } from './exit-status.js';
import { warn } from './warn.js';

const STREAMS = [process.stdout, process.stderr];

// A reader that leaves early is no fault, and `Output` hears of any other failure from the write itself.
for (const stream of STREAMS) stream.on('error', () => {});

// A plugin can end the process half-way, and must not thereby pass what was never judged.
let finished = false;
process.on('exit', (status) => {
  if (!finished && status === EXIT.passed) process.exitCode = EXIT.incomplete;
});

const argv = process.argv.slice(2);
try {
  const help = await helpFor(argv);
  if (help === undefined) process.exitCode = await runCommand(argv);
  else process.stdout.write(help);
} catch (error) {
  warn(error);
  process.exitCode = EXIT.unusable;
}
finished = true;

// A timer or a socket that a plugin left open must not keep the command alive. What was written goes out first.
await Promise.all(STREAMS.map((stream) => new Promise((flushed) => stream.write('', flushed))));
process.exit();
