import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { forget, MAIN, OFFLINE, ROOT, timed } from './command.mjs';
import { median, ratioRow } from './figures.mjs';

const EXAMPLES = join(ROOT, 'examples/skills/honest');
const RUNS = 21;

export async function measure({ scratch }) {
  const skills = join(scratch, '.claude/skills');
  cpSync(EXAMPLES, skills, { recursive: true });
  // A home inside the project would count as the project's, and the hook would go by the real one.
  const cwd = join(scratch, 'project');
  mkdirSync(cwd);
  const time = (args, input) => timed(process.execPath, args, scratch, { input }).ms;
  return readdirSync(skills).flatMap((name) => {
    const scan = [MAIN, 'scan', join(skills, name), ...OFFLINE];
    const event = JSON.stringify({
      hook_event_name: 'PreToolUse',
      tool_name: 'Skill',
      tool_input: { skill: name },
      cwd,
    });
    // In turns, so that a busy moment falls on all.
    const turns = Array.from({ length: RUNS }, () => {
      forget(scratch);
      return { bare: time(['-e', '0']), cold: time(scan), again: time(scan), hook: time([MAIN, 'hook'], event) };
    });
    const row = (what, side, most) => {
      const [ms, bare] = [side, 'bare'].map((one) => median(turns.map((turn) => turn[one])));
      return ratioRow(`${what} ${name}`, ms, '`node -e 0`', bare, most);
    };
    return [
      row('Cold scan of', 'cold', 5),
      row('Scan of an unchanged', 'again', 2.5),
      row('Hook on an unchanged', 'hook', 2.5),
    ];
  });
}
