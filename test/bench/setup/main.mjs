import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { typedPath } from '../../../scripts/typed-path.mjs';
import { AS_SHIPPED, scanSamples } from '../detection/scan.mjs';
import { samplesIn } from './samples.mjs';

const USAGE = 'usage: npm run bench:setup -- CORPUS [--jobs N], where `npm run corpus` wrote CORPUS';

function row(title, samples) {
  const from = (score) => samples.filter(({ risk_score }) => risk_score >= score).length;
  const share = (count) => `${((100 * count) / from(0)).toFixed(1)}% (${count})`;
  return `| ${title} | ${from(0)} | ${share(from(15))} | ${share(from(40))} | ${from(75)} |`;
}

function report(samples) {
  const groups = (by) =>
    [...new Set(samples.map(by))].map((title) =>
      row(
        title,
        samples.filter((one) => by(one) === title),
      ),
    );
  const line = ({ source, path }) => `${source} ${path}`;
  return [
    '| Files | Scanned | CAUTION or above | SUSPICIOUS or above | MALICIOUS |\n|---|---|---|---|---|',
    ...groups(({ source, kind }) => `${source}, ${kind}`),
    ...groups(({ kind }) => kind),
    row('All', samples),
    '\nFlagged:',
    ...samples
      .filter(({ risk_score }) => risk_score >= 40)
      .map(
        ({ strongest: { rule_id, file, line_start }, ...one }) =>
          `${one.risk_score} ${rule_id} ${line(one)} (${file}:${line_start})`,
      ),
    '\nWith no result, and so not counted:',
    ...samples.filter(({ verdict }) => !verdict).map(line),
  ].join('\n');
}

const projects = mkdtempSync(join(tmpdir(), 'svc-setup-'));
try {
  const { values, positionals } = parseArgs({ options: { jobs: { type: 'string' } }, allowPositionals: true });
  if (positionals.length !== 1) throw new Error(USAGE);
  const samples = [...samplesIn(typedPath(positionals[0]))];
  for (const [id, { files }] of samples.entries()) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(projects, `${id}`, path)), { recursive: true });
      writeFileSync(join(projects, `${id}`, path), text);
    }
  }
  const flags = [...AS_SHIPPED.flags, ...(values.jobs ? ['--jobs', values.jobs] : [])];
  const { worst } = await scanSamples(projects, { ...AS_SHIPPED, flags });
  console.log(report(samples.map((sample, id) => ({ ...sample, ...worst.get(`${id}`) }))));
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  rmSync(projects, { recursive: true });
}
