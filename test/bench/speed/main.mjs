import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

/** Each is a file here that exports `measure(options)`, which gives rows of `{ what, figure, baseline, target, met }`. */
const MEASURES = ['start-up', 'installed', 'corpus', 'scaling', 'http', 'stored', 'fleet', 'package'];
const NEED_CORPUS = ['installed', 'corpus', 'http'];
const USAGE = `usage: npm run bench -- [CORPUS] [--only NAME], where CORPUS is a folder of skills and NAME is ${MEASURES.join(', ')}`;

function hardware() {
  const machine = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${machine}, ${process.platform} ${process.arch}, Node ${process.versions.node}`;
}

const printRow = (...cells) =>
  console.log(`| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`);

async function rowsOf(name, corpus) {
  const scratch = mkdtempSync(join(tmpdir(), 'svc-bench-'));
  try {
    return await (await import(`./${name}.mjs`)).measure({ corpus, scratch });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

// Reading the certificates triples Node's own start-up, which would flatter every ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

try {
  const { values, positionals } = parseArgs({
    options: { only: { type: 'string', multiple: true, default: MEASURES } },
    allowPositionals: true,
  });
  if (positionals.length > 1 || !values.only.every((name) => MEASURES.includes(name))) throw new Error(USAGE);
  // npm runs a script in the package's folder, wherever the path was typed.
  const corpus = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  if (corpus && !statSync(corpus, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${corpus} is not a folder`);
  const skipped = values.only.filter((name) => !corpus && NEED_CORPUS.includes(name));

  console.log(`${hardware()}\n`);
  printRow('What', 'Figure', 'Baseline', 'Target', 'Met');
  printRow(...Array(5).fill('---'));
  for (const name of values.only.filter((name) => !skipped.includes(name))) {
    for (const { what, figure, baseline, target, met } of await rowsOf(name, corpus)) {
      printRow(what, figure, baseline, target, met ? 'yes' : 'NO');
      if (!met) process.exitCode = 1;
    }
  }
  if (skipped.length > 0) console.log(`\nSkipped the rows of ${skipped.join(' and ')}, because no CORPUS was given.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
