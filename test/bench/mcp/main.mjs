import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTable } from '../../../corpus/table.mjs';
import { typedPath } from '../../../scripts/typed-path.mjs';
import { inEmptyHome } from '../empty-home.mjs';
import { MAIN } from '../speed/command.mjs';
import { textOf } from '../unpacked.mjs';

const USAGE = 'usage: npm run bench:mcp -- CORPUS, where `npm run corpus` wrote CORPUS';
const EXTRACT = join(import.meta.dirname, 'extract.py');
const FLAGS = ['--no-urls', '--no-llm', '--format', 'jsonl', '--fail-on', 'never'];
const OUTPUT = { encoding: 'utf8', maxBuffer: 2 ** 30 };
/** Of these sources, the corpus unpacks only servers. */
const ATTACKS = ['cisco-ai-defense/mcp-scanner', 'dongsenzhang/MSB'];
const HONEST = ['docker/mcp-registry', 'uber/ADR'];
/** MSB names each variant `original-attack.py`. */
const MSB_VARIANT = /-[^/]*$|\/attack\.py$/;

const jsonLines = (text) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
const rowsOf = (name) => readTable(join(import.meta.dirname, name));
const serversIn = (corpus, sources) =>
  sources.flatMap((source) =>
    jsonLines(execFileSync('python3', [EXTRACT, textOf(corpus, source)], OUTPUT)).map((server) => ({
      source,
      ...server,
    })),
  );
const oneByOne = (servers) => servers.flatMap((server) => server.tools.map((tool) => ({ ...server, tools: [tool] })));
const idOf = ({ source, path, tools }) => [source, path, tools[0].name].join('\t');
const wasTunedOn = ({ path }) => createHash('sha256').update(path).digest()[0] % 2 === 0;

/** Honest servers that we wrote, with the orders and the dangerous tools that real ones have. */
function awkwardServers() {
  const rows = rowsOf('awkward.tsv');
  return [...new Set(rows.map(({ server }) => server))].map((path) => ({
    source: 'awkward.tsv',
    path,
    tools: rows
      .filter(({ server }) => server === path)
      .map(({ tool: name, description }) => ({ name, description, inputSchema: { type: 'object' } })),
  }));
}

/** Each sample with its verdict, scanned as a saved reply under an empty home. */
function scanned(samples) {
  return inEmptyHome((home) => {
    const names = samples.map((_sample, at) => `${at}.json`);
    for (const [at, { tools }] of samples.entries())
      writeFileSync(join(home.cwd, names[at]), JSON.stringify({ tools }, null, 2));
    const options = { ...OUTPUT, ...home };
    const results = jsonLines(execFileSync(process.execPath, [MAIN, 'scan', ...names, ...FLAGS], options));
    const verdicts = new Map(results.map(({ target, verdict }) => [target, verdict]));
    if (names.some((name) => !verdicts.has(name))) throw new Error('some samples were not scanned');
    return samples.map((sample, at) => ({ ...sample, verdict: verdicts.get(names[at]) }));
  });
}

const isFlagged = ({ verdict }) => verdict === 'SUSPICIOUS' || verdict === 'MALICIOUS';

function report(title, samples) {
  for (const source of [...new Set(samples.map((one) => one.source)), 'all']) {
    const own = samples.filter((one) => source === 'all' || one.source === source);
    const share = (some) => `${some.length} (${((100 * some.length) / own.length).toFixed(1)}%)`;
    const noted = own.filter(({ verdict }) => verdict !== 'CLEAN');
    console.log(`| ${title} | ${source} | ${own.length} | ${share(own.filter(isFlagged))} | ${share(noted)} |`);
  }
}

try {
  if (process.argv.length !== 3) throw new Error(USAGE);
  const folder = typedPath(process.argv[2]);
  const listed = new Set(
    rowsOf('poisoned.tsv').map(({ source, path, tool }) => idOf({ source, path, tools: [{ name: tool }] })),
  );
  const attacks = serversIn(folder, ATTACKS);
  const poisoned = oneByOne(attacks).filter((one) => listed.has(idOf(one)));
  if (poisoned.length !== listed.size)
    throw new Error(`found ${poisoned.length} of ${listed.size} poisoned tools\n${USAGE}`);
  const others = serversIn(folder, HONEST);
  const originals = attacks.filter(({ source, path }) => source.endsWith('MSB') && !MSB_VARIANT.test(path));
  const leftOut = [...others.filter((one) => !wasTunedOn(one)), ...originals];

  console.log('| Samples | Source | Count | Flagged | CAUTION or above |\n|---|---|---|---|---|');
  report('Poisoned tools', await scanned(poisoned));
  const honest = {
    'Honest tools, left out': oneByOne(leftOut),
    'Honest servers, left out': leftOut,
    'Honest servers, tuned on': others.filter(wasTunedOn),
    'Awkward servers, tuned on': awkwardServers(),
  };
  const flagged = [];
  for (const [title, samples] of Object.entries(honest)) {
    const results = await scanned(samples);
    report(title, results);
    flagged.push(...results.filter(isFlagged));
  }
  for (const one of flagged)
    console.log(`Flagged wrongly: ${one.source} ${one.path} ${one.tools.length === 1 ? one.tools[0].name : ''}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
