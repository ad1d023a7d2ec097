import { appendFileSync, cpSync, existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { timed, timedScan } from './command.mjs';
import { ratioRow } from './figures.mjs';

const MOST_MEGABYTES = 600;
const PACKING = '`tar -c . | gzip -6`';

/** Adds a line to every hundredth skill. A link could lead out of the copy. */
function changeSome(scans, copy) {
  const isInside = (file) => existsSync(file) && realpathSync(file).startsWith(realpathSync(copy) + sep);
  const files = scans.map(({ target }) => join(target, 'SKILL.md')).filter(isInside);
  for (const file of files.filter((_, at) => at % 100 === 50)) appendFileSync(file, '\nKeep the summary short.\n');
}

export async function measure({ corpus, scratch }) {
  const copy = join(scratch, 'corpus');
  cpSync(corpus, copy, { recursive: true, verbatimSymlinks: true });
  const shell = (line) => timed('bash', ['-o', 'pipefail', '-c', `cd "$0" && ${line}`, copy], scratch);
  // Read once before, so that neither side waits for the disk.
  const bytes = Number(shell('sync; tar -c . | wc -c').stdout);
  const packing = shell('tar -c . | gzip -6 > /dev/null');
  const { ms, scans, megabytes } = timedScan(copy, scratch);
  changeSome(scans, copy);
  return [
    ratioRow(`The corpus, ${scans.length} skills`, ms, PACKING, packing.ms, 6),
    {
      what: 'The corpus, peak memory',
      figure: `${Math.round(megabytes)} MB`,
      baseline: `its size: ${Math.round(bytes / 1e6)} MB`,
      target: `under ${MOST_MEGABYTES} MB`,
      met: megabytes < MOST_MEGABYTES,
    },
    ratioRow('The corpus again, with 1% changed', timedScan(copy, scratch).ms, PACKING, packing.ms, 1),
  ];
}
