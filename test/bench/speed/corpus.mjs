import { timed, timedScan } from './command.mjs';
import { ratioRow } from './figures.mjs';

const MOST_MEGABYTES = 600;

export async function measure({ corpus, scratch }) {
  const shell = (line) => timed('bash', ['-o', 'pipefail', '-c', `cd "$0" && ${line}`, corpus], scratch);
  // Read once before, so that neither side waits for the disk.
  const bytes = Number(shell('tar -c . | wc -c').stdout);
  const packing = shell('tar -c . | gzip -6 > /dev/null');
  const { ms, scans, megabytes } = timedScan(corpus, scratch);
  return [
    ratioRow(`The corpus, ${scans.length} skills`, ms, '`tar -c . | gzip -6`', packing.ms, 4),
    {
      what: 'The corpus, peak memory',
      figure: `${Math.round(megabytes)} MB`,
      baseline: `its size: ${Math.round(bytes / 1e6)} MB`,
      target: `under ${MOST_MEGABYTES} MB`,
      met: megabytes < MOST_MEGABYTES,
    },
  ];
}
