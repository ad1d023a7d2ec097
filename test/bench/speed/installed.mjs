import { forget, MAIN, timed } from './command.mjs';
import { duration, median } from './figures.mjs';
import { middleTexts, writeSetUp } from './prompts.mjs';

const EACH = 40;
const RUNS = 5;
const TARGET_MS = 3000;

export async function measure({ corpus, scratch }) {
  const texts = middleTexts(corpus, 4 * EACH);
  writeSetUp(scratch, EACH, (n) => texts[n]);
  const scan = () =>
    timed(process.execPath, [MAIN, 'scan', '--installed', '--format', 'json'], scratch, { goodStatuses: [0, 1, 3] });
  const turns = Array.from({ length: RUNS }, () => {
    forget(scratch);
    return [scan(), scan()];
  });
  const what = `\`--installed\` on ${JSON.parse(turns[0][0].stdout).length} components`;
  return ['first scan', 'unchanged'].map((when, at) => {
    const ms = median(turns.map((runs) => runs[at].ms));
    return { what: `${what}, ${when}`, figure: duration(ms), baseline: '', target: 'under 3 s', met: ms < TARGET_MS };
  });
}
