import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MAIN, OFFLINE, ROOT, timed } from './command.mjs';
import { median, ratioRow } from './figures.mjs';

const SKILLS = join(ROOT, 'examples/skills/honest');
const RUNS = 15;

export async function measure({ scratch }) {
  const time = (args) => timed(process.execPath, args, scratch).ms;
  return readdirSync(SKILLS).map((name) => {
    // In turns, so that a busy moment falls on both.
    const pairs = Array.from({ length: RUNS }, () => ({
      bare: time(['-e', '0']),
      scan: time([MAIN, 'scan', join(SKILLS, name), ...OFFLINE]),
    }));
    const [scan, bare] = ['scan', 'bare'].map((side) => median(pairs.map((pair) => pair[side])));
    return ratioRow(`Cold scan of ${name}`, scan, '`node -e 0`', bare, 5);
  });
}
